"""Downloads from conda-forge, or from the mirror in `EVENTDB_CONDA_CHANNEL`."""

import asyncio
import os
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rattler import Channel


def extract_package(relative_path: str, expected_sha256: str, output_directory: Path) -> None:
    """Extract one package, such as `noarch/NAME.conda`, to `output_directory`.

    Raises:
        ValueError: The package's hash is not `expected_sha256`.
    """
    from rattler.networking import Client
    from rattler.package_streaming import download_and_extract

    async def download_package() -> None:
        url = f"{_get_channel().base_url}{relative_path}"
        sha256, _ = await download_and_extract(Client.default_client(), url, output_directory)
        if sha256.hex() != expected_sha256:
            raise ValueError(f"the download has the SHA-256 hash {sha256.hex()}, expected {expected_sha256}")

    _run_coroutine(download_package())


def install_package(requirement: str, output_directory: Path) -> Path:
    """Install `requirement` and its dependencies in a new prefix under `output_directory`, and return the prefix."""
    from rattler import Gateway, VirtualPackage, install, solve

    prefix = output_directory / "prefix"

    async def solve_and_install() -> None:
        gateway = Gateway(cache_dir=output_directory / "repodata")
        records = await solve([_get_channel()], [requirement], gateway, virtual_packages=VirtualPackage.detect())
        await install(records, prefix, output_directory / "packages", execute_link_scripts=False, show_progress=False)

    _run_coroutine(solve_and_install())
    return prefix


def _get_channel() -> "Channel":
    from rattler import Channel

    return Channel(os.environ.get("EVENTDB_CONDA_CHANNEL") or "conda-forge")


def _run_coroutine(coroutine: Coroutine[Any, Any, None]) -> None:
    """Run `coroutine` to completion, in another thread if this one already runs an event loop, as in Jupyter."""
    try:
        running_loop = asyncio.get_running_loop()
    except RuntimeError:
        running_loop = None
    if running_loop is None:
        asyncio.run(coroutine)  # In the main thread, Ctrl-C cancels it.
    else:
        with ThreadPoolExecutor(1) as executor:
            executor.submit(asyncio.run, coroutine).result()
