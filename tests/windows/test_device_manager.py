"""`topology` on PCI devices that are planted in Wine's registry, from where its CfgMgr32 serves them."""
import json

ENUM = r"HKEY_LOCAL_MACHINE\System\CurrentControlSet\Enum"
DEVICE = "{A45C254E-DF1C-4EFD-8020-67D146A850E0}"
RELATION = "{4340A6C5-93FA-4706-972C-7B648008A5A7}"
PCI = "{3AB22E31-8264-4B4E-9AF5-A8D2D8E33E62}"
SYSTEM_CLASS = "{4d36e97d-e325-11ce-bfc1-08002be10318}"


def encoded(value):
    """A property as the registry keeps it: its DEVPROP_TYPE, and its bytes."""
    if isinstance(value, int):
        kind, data = 0x7, value.to_bytes(4, "little")
    elif isinstance(value, str):
        kind, data = 0x12, f"{value}\0".encode("utf-16-le")
    else:
        kind, data = 0x2012, ("\0".join(value) + "\0\0").encode("utf-16-le")
    return f"hex({0xffff0000 | kind:x}):{data.hex(',')}"


def planted(chain):
    """The registry text of devices that each hang on the one before, and the keys that hold them."""
    text, keys, parent = "", [], r"ACPI\PNP0A08\0"
    for bus, device, function, pci_id, pci_class, links in chain:
        hardware = r"PCI\VEN_{}&DEV_{}".format(*pci_id.upper().split(":"))
        instance = rf"{hardware}\{bus}&{device}"
        properties = {(DEVICE, 3): [hardware, f"{hardware}&CC_{pci_class}00"], (DEVICE, 23): bus,
                      (DEVICE, 30): device << 16 | function, (RELATION, 8): parent, (DEVICE, 2): "Gerät",
                      (PCI, 6): 1, (PCI, 8): 2,
                      **{(PCI, 9 + index): value for index, value in enumerate(links)}}
        text += f'[{ENUM}\\{instance}]\n"ClassGUID"="{SYSTEM_CLASS}"\n\n'
        for (group, number), value in properties.items():
            text += f"[{ENUM}\\{instance}\\Properties\\{group}\\{number:04X}]\n@={encoded(value)}\n\n"
        keys.append(f"{ENUM}\\{hardware}")
        parent = instance
    return text, keys


def merge(wine, file, text):
    file.write_text("Windows Registry Editor Version 5.00\n\n" + text, encoding="utf-16")
    wine.quietly("wine", "reg", "import", file)


def test_a_radeon_behind_a_chipset(wine, tmp_path):
    text, keys = planted([(0, 2, 1, "1022:14db", "0604", ()),
                          (5, 0, 0, "1022:43f4", "0604", (4, 4, 4, 4)),
                          (6, 8, 0, "1022:43f5", "0604", (1, 2, 4, 2)),
                          (7, 0, 0, "1002:1478", "0604", (1, 2, 4, 16)),
                          (8, 0, 0, "1002:1479", "0604", (4, 16, 4, 16)),
                          (9, 0, 0, "1002:73bf", "0300", (4, 16, 4, 16))])
    merge(wine, tmp_path / "plant.reg", text)
    try:
        listed = json.loads(wine.slotbench("topology", "--json", env={"SLOTBENCH_PCI_IDS": "none"}).stdout)["devices"]
        (gpu,) = [device for device in listed if device["id"] == "1002:73bf"]
        assert (gpu["address"], gpu["name"], gpu["label"]) == ("0000:09:00.0", "Gerät", "chipset-02.1-08.0")
        assert gpu["route"] == ["CPU", "PROM21", "GPU"]
        assert (gpu["path"][-1]["max_payload_bytes"], gpu["path"][-1]["max_read_request_bytes"]) == (256, 512)
        link = gpu["link"]
        assert (link["address"], link["speed_gts"], link["width"]) == ("0000:07:00.0", 2.5, 2)
        assert link["best"] == {"speed_gts": 16, "width": 2}
        assert "0000:09:00.0" in wine.slotbench("run", "--quick", "--output", "-", code=3).stderr
    finally:
        merge(wine, tmp_path / "remove.reg", "".join(f"[-{key}]\n\n" for key in keys))
