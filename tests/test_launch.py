import sys

import pytest

import launch


@pytest.mark.parametrize(
    ("machine", "order"),
    [
        (("Darwin", "arm64", "", False), ["metal", "cpu"]),
        (("Linux", "x86_64", "", False), ["cpu"]),
        (("Windows", "AMD64", "", True), ["vulkan", "cpu"]),
        (("Linux", "x86_64", "| CUDA Version: 12.8 |", True), ["cu125", "cu118", "vulkan", "cpu"]),
    ],
)
def test_the_fastest_build_is_tried_first(machine, order):
    assert launch.back_ends(*machine) == order


def test_a_step_is_repeated_only_after_a_change_or_a_failure(tmp_path):
    taken = []
    with pytest.raises(ZeroDivisionError):
        launch.once(tmp_path / "stamp", [b"1"], lambda: 1 / 0)
    for pins in (b"1", b"1", b"2"):
        launch.once(tmp_path / "stamp", [pins], lambda pins=pins: taken.append(pins))
    assert taken == [b"1", b"2"]


@pytest.fixture
def installs(monkeypatch, tmp_path):
    """pip's arguments at each call, with a folder in the place of the makers' index."""
    calls = []
    monkeypatch.setattr(launch, "LLAMA_INDEX", tmp_path.as_uri())
    monkeypatch.setattr(launch, "succeeds", lambda *command, **_: not calls.append(command))
    return calls


def test_an_unreachable_index_means_a_build_from_source(installs):
    launch.install_llama(build=False)
    assert installs[-1][-1] == "llama-cpp-python"
    assert not any("--index-url" in call for call in installs)


def test_a_prebuilt_wheel_spares_the_build(installs, monkeypatch):
    monkeypatch.setattr(launch, "reachable", lambda address: "/cpu/" in address)
    launch.install_llama(build=False)
    (install,) = [call for call in installs if "llama-cpp-python" in call]
    assert f"{launch.LLAMA_INDEX}/cpu" in install


@pytest.mark.usefixtures("installs")
def test_with_neither_it_says_what_to_install(monkeypatch):
    monkeypatch.setattr(launch, "pip", lambda *arguments, **_: "llama-cpp-python" not in arguments)
    with pytest.raises(SystemExit, match=r"neither downloaded nor built; to build it, .*install"):
        launch.install_llama(build=False)


def test_the_python_that_is_asked_for_is_found():
    assert launch.interpreter() == [sys.executable]


def test_a_missing_python_is_named_and_the_old_environment_is_kept(monkeypatch, tmp_path):
    (kept := tmp_path / "pyvenv.cfg").touch()
    monkeypatch.setattr(launch, "VENV", tmp_path)
    monkeypatch.setattr(launch, "VERSION", "3.99")
    with pytest.raises(SystemExit, match=r"runs on Python 3\.99, which is not on"):
        launch.set_up(build=False, test=False)
    assert kept.exists()
