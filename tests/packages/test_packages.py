"""slotbench does its job outside the checkout, however it got there."""
import json
import os
import platform
import re
import shutil
import subprocess
import zipfile
from functools import partial

import pytest

from harness import BUILD, ROOT, SCHEMA, benchmark, check_main_job, environment, load_result

WINDOWS_BUILD = ROOT / "build-windows"
LIBRARIES = ["asio", "boost", "cli11", "fmt", "nlohmann-json", "rapidjson", "utfcpp", "volk", "vulkan-headers",
             "gcc-runtime"]
from_source = pytest.mark.skipif(not os.environ.get("SLOTBENCH_TEST_FROM_SOURCE"), reason="needs --from-source")


def output_of(*command, **options):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def check_prefix(prefix, tmp_path):
    check_main_job(partial(output_of, prefix / "bin/slotbench", env=environment()), tmp_path / "empty folder")
    assert json.loads((prefix / "share/slotbench/schema.json").read_text()) == SCHEMA
    assert all(os.access(prefix / "share/slotbench/slurm" / name, os.X_OK) for name in ("node-check", "survey.sbatch"))
    page = subprocess.run(["groff", "-k", "-man", "-ww", "-Tutf8", "-P-cbou", prefix / "share/man/man1/slotbench.1"],
                          capture_output=True, text=True, check=True)
    assert page.stderr == "" and "slotbench topology" in page.stdout
    completion = prefix / "share/bash-completion/completions/slotbench"
    assert "_slotbench" in output_of("bash", "-c", 'source "$0" && complete -p slotbench', completion)
    assert (prefix / "share/doc/slotbench/LICENSE").read_text() == (ROOT / "LICENSE").read_text()
    for name in [*LIBRARIES, "mbedtls"]:
        assert "copyright" in (prefix / f"share/doc/slotbench/licenses/{name}.txt").read_text().lower()


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist") / "with space"
    output_of(ROOT / "scripts/package", "linux", "--linux-build", BUILD, "--output", folder)
    return folder


def test_cmake_install(tmp_path):
    output_of("cmake", "--install", BUILD, "--prefix", tmp_path / "a prefix")
    check_prefix(tmp_path / "a prefix", tmp_path)


def test_the_deb(dist, tmp_path):
    (deb,) = dist.glob("slotbench_*.deb")
    assert re.fullmatch(r"libvulkan1, libc6 \(>= [\d.]+\)\n", output_of("dpkg-deb", "--field", deb, "Depends"))
    for line in output_of("dpkg-deb", "--contents", deb).splitlines():
        assert re.match(r"[d-]rw.r-.r-. root/root ", line)
    output_of("dpkg-deb", "--extract", deb, tmp_path / "root")
    check_prefix(tmp_path / "root/usr", tmp_path)


def test_the_tarball_needs_only_glibc(dist, tmp_path):
    (tarball,) = dist.glob("slotbench-*.tar.gz")
    output_of("tar", "-xf", tarball, "-C", tmp_path)
    (prefix,) = tmp_path.iterdir()
    needed = re.findall(r"NEEDED +(\w+)", output_of("objdump", "-p", prefix / "bin/slotbench"))
    assert "libc" in needed and set(needed) <= {"libc", "libm", "libdl", "libpthread", "ld"}
    check_prefix(prefix, tmp_path)


def portable_prefix(processor, folder):
    """Unpacks the tarball that scripts/package makes for a processor, if its build is there."""
    build = ROOT / f"build-{processor}"
    if not (build / "slotbench").exists():
        pytest.skip(f"scripts/package has not made the {processor} build")
    output_of(ROOT / "scripts/package", "linux" if processor == platform.machine() else processor, "--output", folder)
    (tarball,) = folder.glob(f"slotbench-*-linux-{processor}.tar.gz")
    output_of("tar", "-xf", tarball, "-C", folder)
    return folder / tarball.name.removesuffix(".tar.gz")


def glibc_2_28(processor):
    return ROOT / f"build-tools/{processor}/{processor}-conda-linux-gnu/sysroot"


def check_without_a_gpu(launcher, program, folder):
    assert "PATH)" not in output_of("readelf", "--dynamic", program), "it names a folder of the machine that built it"
    assert "+569.7 ns" in output_of(*launcher, program, "compare", ROOT / "results/published", cwd=folder)
    output_of(*launcher, program, "net", "run", "--quick", "--output", "net.json", cwd=folder)
    assert benchmark(load_result(folder / "net.json"), "net-round-trip")["headline"]["value"] > 0


def test_the_portable_tarball_runs_on_glibc_2_28(tmp_path):
    """Debian's lavapipe needs a newer glibc, so the GPU is measured under the system's."""
    prefix = portable_prefix(platform.machine(), tmp_path)
    libraries = glibc_2_28(platform.machine()) / "lib64"
    launcher = [libraries / "ld-2.28.so", "--inhibit-cache", "--library-path", libraries]
    loaded = output_of(*launcher, "--list", prefix / "bin/slotbench")
    assert all(path.startswith(str(libraries)) for path in re.findall(r"=> (.*) \(", loaded)) and "libc.so" in loaded
    check_without_a_gpu(launcher, prefix / "bin/slotbench", tmp_path)
    check_prefix(prefix, tmp_path)


@pytest.mark.skipif(not os.environ.get("SLOTBENCH_TEST_ARM"), reason="needs --arm")
def test_the_arm_tarball_under_qemu(tmp_path):
    program = portable_prefix("aarch64", tmp_path) / "bin/slotbench"
    check_without_a_gpu(["qemu-aarch64", "-L", glibc_2_28("aarch64")], program, tmp_path)
    debian = ROOT / "build-tools/aarch64-lavapipe"
    (driver,) = debian.glob("usr/share/vulkan/icd.d/lvp_icd*.json")
    env = {**os.environ, "VK_ICD_FILENAMES": str(driver)}
    check_main_job(partial(output_of, "qemu-aarch64", "-L", debian, program, env=env), tmp_path / "empty folder")


@pytest.mark.parametrize("manager, command", [("dnf", "sudo dnf install gcc-c++"), ("pacman", "sudo pacman -S")])
def test_other_systems_are_told_their_own_install_command(manager, command, tmp_path):
    (tmp_path / manager).touch(0o755)
    done = subprocess.run([shutil.which("bash"), "-c", 'root=$PWD; source "$0"; ensure_build_packages',
                           ROOT / "scripts/lib/packages.sh"],
                          cwd=tmp_path, env={"PATH": str(tmp_path)}, capture_output=True, text=True, check=True)
    assert command in done.stderr and "glslang" in done.stderr and done.stdout == ""


def test_the_zip(tmp_path):
    if not (WINDOWS_BUILD / "slotbench.exe").exists():
        pytest.skip("scripts/test-windows has not made the Windows build")
    output_of(ROOT / "scripts/package", "windows", "--windows-build", WINDOWS_BUILD, "--output", tmp_path)
    (file,) = tmp_path.glob("slotbench-*-windows-*.zip")
    with zipfile.ZipFile(file) as archive:
        names = {name.removeprefix(file.stem + "/") for name in archive.namelist()}
        assert archive.read(file.stem + "/slotbench.exe").startswith(b"MZ")
    assert names >= {"LICENSE", "schema.json", "docs/windows.md",
                     *(f"licenses/{name}.txt" for name in [*LIBRARIES, "mingw-w64"])}


@pytest.mark.parametrize("arguments", [["macos"], ["--output"], ["--linux-build", "/nonexistent"]])
def test_bad_arguments(arguments):
    done = subprocess.run([ROOT / "scripts/package", *arguments], capture_output=True, text=True)
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1


@from_source
@pytest.mark.parametrize("origin", ["clone", "archive"])
def test_a_build_from_source(origin, tmp_path):
    source = tmp_path / "source tree"
    if origin == "clone":
        output_of("git", "clone", ROOT.as_uri(), source)
    else:
        output_of("git", "-C", ROOT, "archive", "--prefix", "source tree/", "--output", tmp_path / "source.tar", "HEAD")
        output_of("tar", "-xf", "source.tar", cwd=tmp_path)
    commit = output_of("git", "-C", ROOT, "rev-parse", "HEAD")[:12]
    assert commit in output_of(source / "scripts/run", "--version", cwd=tmp_path)
    output_of("cmake", "--install", source / "build", "--prefix", tmp_path / "prefix")
    shutil.rmtree(source)
    check_prefix(tmp_path / "prefix", tmp_path)
