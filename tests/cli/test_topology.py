"""`slotbench topology` on stand-ins for /sys."""
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from harness import NO_VULKAN, SHARED, slotbench

GEN4 = "16.0 GT/s PCIe"


def add(root, nested, pci_id, pci_class="0604", link=None, maximum=None, above="pci0000:00", **files):
    """Adds a device; `nested` is the addresses from the root port down, with slashes between."""
    folder = root / "devices" / above / nested
    folder.mkdir(parents=True)
    vendor, device = pci_id.split(":")
    files.update({"vendor": f"0x{vendor}", "device": f"0x{device}", "class": f"0x{pci_class}00"})
    for prefix, state in (("current", link), ("max", maximum or link)):
        if state:
            files.update({f"{prefix}_link_speed": state[0], f"{prefix}_link_width": state[1]})
    for name, text in files.items():
        (folder / name).write_text(f"{text}\n")
    (root / "bus/pci/devices").mkdir(parents=True, exist_ok=True)
    (root / "bus/pci/devices" / folder.name).symlink_to(f"../../../devices/{above}/{nested}")
    return folder


def endpoints(root, **options):
    listed = json.loads(slotbench("topology", "--json", "--sysfs", root, timeout=60, **options).stdout)["devices"]
    return {device["address"]: device for device in listed}


@pytest.fixture
def two_chipsets(tmp_path):
    nested = ""
    for address, pci_id in (("00:02.1", "14db"), ("05:00.0", "43f4"), ("06:08.0", "43f5"), ("0b:00.0", "43f4")):
        nested += f"0000:{address}/"
        add(tmp_path, nested.rstrip("/"), f"1022:{pci_id}", link=(GEN4, 4))
    add(tmp_path, nested + "0000:0c:04.0", "1022:43f5", link=("2.5 GT/s PCIe", 2), maximum=(GEN4, 2))
    add(tmp_path, nested + "0000:0c:04.0/0000:0e:00.0", "10de:2684", "0300", ("2.5 GT/s PCIe", 2), (GEN4, 16))
    return tmp_path


def drawn(root):
    """The lines, with single spaces between the columns."""
    text = slotbench("topology", "--sysfs", root, env={**NO_VULKAN, "SLOTBENCH_PCI_IDS": "none"}).stdout
    return [re.sub(r"(?<=\w)  +", " ", line) for line in text.splitlines()]


def test_one_tree_shows_what_shares_each_link_and_marks_no_idle_link(two_chipsets):
    first = "0000:00:02.1/0000:05:00.0/0000:06:00.0"
    add(two_chipsets, first, "1022:43f5", link=(GEN4, 4))
    add(two_chipsets, first + "/0000:07:00.0", "144d:a80a", "0108", (GEN4, 4))
    add(two_chipsets, "0000:00:01.1", "1022:14db")
    add(two_chipsets, "0000:00:01.1/0000:01:00.0", "1a03:1150")
    add(two_chipsets, "0000:00:01.1/0000:01:00.0/0000:02:00.0", "1a03:2000", "0300")
    assert drawn(two_chipsets) == ["CPU",
                                   "└─ PROM21 0000:05:00.0 Gen4 x4 shared by 1 GPU, 1 drive",
                                   "   ├─ NVMe 0000:07:00.0 Gen4 x4 144d:a80a",
                                   "   └─ PROM21 0000:0b:00.0 Gen4 x4",
                                   "      └─ GPU 0000:0e:00.0 Gen4 x2, idling at Gen1 x2 10de:2684"]
    (shared,) = json.loads(slotbench("topology", "--json", "--sysfs", two_chipsets).stdout)["shared_links"]
    assert (shared["address"], shared["devices"]) == ("0000:05:00.0", ["0000:07:00.0", "0000:0e:00.0"])


def test_only_a_link_below_its_limit_is_marked(two_chipsets):
    (two_chipsets / "bus/pci/devices/0000:0e:00.0/current_link_width").write_text("1")
    (marked,) = [line for line in drawn(two_chipsets) if "<-" in line]
    assert "0000:0e:00.0 Gen1 x1 of Gen4 x2 <- short" in marked


def test_a_sleeping_gpu_is_left_asleep(two_chipsets):
    (two_chipsets / "bus/pci/devices/0000:0e:00.0/power_state").write_text("D3cold")
    assert "GPU 0000:0e:00.0 asleep" in drawn(two_chipsets)[-1]
    assert endpoints(two_chipsets)["0000:0e:00.0"]["path"][-1]["max_link"]["width"] is None


def test_json_lists_endpoints_alone(two_chipsets):
    (gpu,) = endpoints(two_chipsets).values()
    assert (gpu["attachment"], gpu["chipset_hops"], gpu["switch_hops"]) == ("chipset", 2, 0)
    assert gpu["link"]["address"] == "0000:0e:00.0"
    assert gpu["link"]["best"] == {"speed_gts": 16, "width": 2}
    assert len(gpu["path"]) == 6


def test_names_come_from_pci_ids_and_stay_text(two_chipsets):
    ids = two_chipsets / "pci.ids"
    ids.write_bytes(b"# list\n1002  Other\n\t2684  Wrong\n10de  Maker\n\t\t2684 0000  Sub\n\t2684  Card\x1b[2J\xff\n")
    env = {"SLOTBENCH_PCI_IDS": str(ids)}
    assert endpoints(two_chipsets, env=env)["0000:0e:00.0"]["name"].startswith("Maker Card")
    assert "\x1b" not in slotbench("topology", "--sysfs", two_chipsets, env=env).stdout
    assert endpoints(two_chipsets, env={"SLOTBENCH_PCI_IDS": str(ids) + "-absent"})["0000:0e:00.0"]["name"] is None


def test_a_vmd_domain_has_five_digits_and_is_no_hop(tmp_path):
    add(tmp_path, "0000:00:0e.0", "8086:467f", "0104")
    add(tmp_path, "0000:00:0e.0/pci10000:e0/10000:e0:1c.4", "8086:a0bc")
    add(tmp_path, "0000:00:0e.0/pci10000:e0/10000:e0:1c.4/10000:e1:00.0", "144d:a808", "0108")
    drive = endpoints(tmp_path)["10000:e1:00.0"]
    assert (drive["attachment"], drive["chipset_hops"], drive["switch_hops"]) == ("chipset", 1, 0)


def test_hyper_v_is_known_by_its_bus(tmp_path):
    add(tmp_path, "0001:00:00.0", "10de:20b5", "0302", (GEN4, 16), above="LNXSYSTM:00/VMBUS:01/47505500/pci0001:00")
    (gpu,) = endpoints(tmp_path).values()
    assert (gpu["attachment"], gpu["hops_known"], gpu["link"]["width"]) == ("virtual", False, 16)


def test_a_guest_is_known_by_its_firmware(tmp_path):
    add(tmp_path, "0000:00:1e.0", "10de:1eb8", "0302")
    assert endpoints(tmp_path)["0000:00:1e.0"]["attachment"] == "integrated"
    (tmp_path / "class/dmi/id").mkdir(parents=True)
    (tmp_path / "class/dmi/id/sys_vendor").write_text("QEMU\n")
    assert endpoints(tmp_path)["0000:00:1e.0"]["attachment"] == "virtual"


@pytest.mark.parametrize("link", [None, ("Unknown", 0), ("Unknown speed", 255), ("nan GT/s", -1), ("1e999", "x")])
def test_an_unreadable_link_is_null(tmp_path, link):
    add(tmp_path, "0000:00:01.0", "8086:1901", link=link)
    add(tmp_path, "0000:00:01.0/0000:01:00.0", "10de:1b80", "0300", link)
    (gpu,) = endpoints(tmp_path).values()
    assert (gpu["attachment"], gpu["link"]["speed_gts"], gpu["link"]["width"]) == ("cpu", None, None)
    assert drawn(tmp_path) == ["CPU", "└─ GPU 0000:01:00.0 link unknown 10de:1b80"]


@pytest.mark.parametrize("lost", ["devices/pci0000:00/0000:00:01.0/vendor", "bus/pci/devices/0000:00:01.0"])
def test_an_unreadable_root_port_is_unknown(tmp_path, lost):
    add(tmp_path, "0000:00:01.0", "8086:1901")
    add(tmp_path, "0000:00:01.0/0000:01:00.0", "10de:1b80", "0300")
    (tmp_path / lost).unlink()
    assert endpoints(tmp_path)["0000:01:00.0"]["attachment"] == "unknown"


def test_loops_and_dangling_links_are_passed_over(two_chipsets):
    listed = two_chipsets / "bus/pci/devices"
    (listed / "0000:20:00.0").symlink_to("0000:21:00.0")
    (listed / "0000:21:00.0").symlink_to("0000:20:00.0")
    (listed / "0000:22:00.0").symlink_to("nowhere")
    (listed / "README").write_text("no device")
    assert list(endpoints(two_chipsets)) == ["0000:0e:00.0"]


def test_bridges_that_are_each_others_parent(tmp_path):
    add(tmp_path, "0000:02:00.0/0000:01:00.0", "1022:14db")
    add(tmp_path, "0000:01:00.0/0000:02:00.0", "1022:43f4")
    add(tmp_path, "0000:01:00.0/0000:02:00.0/0000:03:00.0", "10de:2684", "0300")
    assert endpoints(tmp_path)["0000:03:00.0"]["attachment"] == "unknown"


def test_an_empty_tree(tmp_path):
    assert endpoints(tmp_path) == {}
    assert "No PCI devices" in slotbench("topology", "--sysfs", tmp_path).stdout


def test_a_stand_in_that_is_no_folder(tmp_path):
    (tmp_path / "file").write_text("")
    (tmp_path / "loop").symlink_to("loop")
    for name in ("absent", "file", "loop"):
        done = slotbench("topology", "--json", "--sysfs", tmp_path / name, code=2)
        assert done.stdout == "" and name in done.stderr and len(done.stderr.splitlines()) == 1


def test_the_running_machine():
    """Bridges end no path, but a non-transparent one does."""
    classes = {entry.name: (entry / "class").read_text() for entry in Path("/sys/bus/pci/devices").glob("*")}
    ends = sorted(name for name, code in classes.items() if not code.startswith("0x06") or code.startswith("0x0680"))
    listed = json.loads(slotbench("topology", "--json").stdout)["devices"]
    assert [device["address"] for device in listed] == [device["path"][-1]["address"] for device in listed] == ends


def test_real_boards(tmp_path):
    boards = sorted(SHARED.glob("topologies/*.json"))
    if not boards:
        pytest.skip(f"no device lists of real boards in {SHARED}")
    for board in boards:
        subprocess.run([sys.executable, SHARED / "tools/fake-sysfs", board, tmp_path / board.stem], check=True)
        found = endpoints(tmp_path / board.stem)
        for expected in json.loads(board.read_text())["expect"]:
            device = found[expected["address"]]
            for key in ("attachment", "chipset_hops", "switch_hops"):
                assert device[key] == expected[key], (board.name, expected)
            assert device["link"]["address"] == expected.get("slot_link_address", device["link"]["address"])
