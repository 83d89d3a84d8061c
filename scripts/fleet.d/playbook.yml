---
# scripts/fleet runs this. It makes the group and the fleet_ variables, and marks the user's text in them as no template.
- name: Measure the GPUs of a fleet
  hosts: slotbench_fleet
  gather_facts: false
  strategy: ansible.builtin.host_pinned  # a slow host holds one place, and nobody waits for it
  timeout: "{{ fleet_step_timeout_s }}"
  tasks:
    - name: Make a folder
      ansible.builtin.tempfile:
        state: directory
        prefix: slotbench-fleet-
        path: "{{ slotbench_tmpdir | default(omit) }}"
      register: fleet_folder

    - name: Work in the folder
      block:
        - name: Copy slotbench
          ansible.builtin.copy:
            src: "{{ fleet_binary }}"
            dest: "{{ fleet_folder.path }}/slotbench"
            mode: "0700"

        # The arguments go through stdin, since the command module would expand $NAME and ~ in them.
        - name: Measure
          ansible.builtin.command:
            cmd: sh
            chdir: "{{ fleet_folder.path }}"
            stdin: |
              set -- {{ fleet_timeout_s }} {{ fleet_quoted_arguments }}
              {{ lookup('ansible.builtin.file', 'measure.sh') }}
          environment: "{{ slotbench_environment | default({}) }}"
          timeout: "{{ fleet_timeout_s + fleet_step_timeout_s }}"
          changed_when: false
          register: fleet_measurement
      always:
        - name: Clean up
          ansible.builtin.file:
            path: "{{ fleet_folder.path }}"
            state: absent
          when: fleet_measurement.rc is not defined  # otherwise measure.sh has done it
