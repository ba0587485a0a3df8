"""Downloads from PyPI, or from the mirrors that pip is configured to use. pip itself need not be installed."""

import configparser
import os
import ssl
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import platformdirs

if TYPE_CHECKING:
    from unearth import PackageFinder

_SYSTEM_DIRECTORY = "/etc"
_SECTIONS = ("global", "download", "install")
_DEFAULT_TIMEOUT_SECONDS = 15


def extract_source_archive(name: str, version: str, expected_sha256: str, output_directory: Path) -> Path:
    """Extract the source archive of a package under `output_directory`, and return the archive's root directory.

    Each configured source is tried in turn, so one that is unreachable or has another file is skipped.

    Raises:
        LookupError: No source has an archive with the hash `expected_sha256`.
    """
    failures = []
    for finder in _create_finders(read_pip_options(), name):
        try:
            if package := finder.find_best_match(f"{name}=={version}").best:
                hashes = {"sha256": [expected_sha256]}
                return finder.download_and_unpack(package.link, output_directory / name, output_directory, hashes)
            failures.append(f"{finder.sources[0]['url']} has no match for {name}=={version}, or is not a trusted host")
        except Exception as error:  # unearth's HTTP client, and so the base class, depends on its version.
            failures.append(f"{finder.sources[0]['url']}: {error}")
    raise LookupError("; ".join(failures) or "pip's configuration has no-index and no find-links")


def read_pip_options() -> dict[str, str]:
    """Return pip's options by long name, such as `index-url`, from its files and `PIP_*` variables, as pip does."""
    options_by_section: dict[str, dict[str, str]] = {section: {} for section in _SECTIONS}
    for path in _list_configuration_paths():
        parser = configparser.RawConfigParser()
        parser.read(path)
        for section in filter(parser.has_section, _SECTIONS):
            options_by_section[section] |= {_normalize_name(name): value for name, value in parser.items(section)}
    variables = {_normalize_name(name[4:]): value for name, value in os.environ.items() if name.startswith("PIP_")}
    layers = (*options_by_section.values(), variables)
    return {name: value for layer in layers for name, value in layer.items() if value}


def _list_configuration_paths() -> list[Path]:
    """Return the paths of pip's configuration files, from the lowest precedence to the highest."""
    explicit_path = os.environ.get("PIP_CONFIG_FILE")
    if explicit_path == os.devnull:
        return []
    directories = [*platformdirs.site_config_dir("pip", multipath=True).split(os.pathsep), _SYSTEM_DIRECTORY]
    if not (explicit_path and Path(explicit_path).exists()):
        user_directory = platformdirs.user_config_path("pip")
        if sys.platform == "darwin" and not user_directory.is_dir():
            user_directory = Path("~/.config/pip")
        directories += ["~/.pip", str(user_directory)]
    paths = [Path(directory, "pip.conf").expanduser() for directory in (*directories, sys.prefix)]
    return [*paths, Path(explicit_path)] if explicit_path else paths


def _normalize_name(name: str) -> str:
    name = name.lower().replace("_", "-").removeprefix("--")
    return "timeout" if name == "default-timeout" else name


def _create_finders(options: Mapping[str, str], package_name: str) -> list["PackageFinder"]:
    """Return a finder of source archives for each source in `options`: links, the index, and then extra indexes."""
    from unearth import PackageFinder
    from unearth.auth import MultiDomainBasicAuth
    from unearth.fetchers import PyPIClient

    index_urls, extra_index_urls = options.get("index-url", "").split(), options.get("extra-index-url", "").split()
    sources: list[dict[str, Any]] = [{"find_links": [link]} for link in options.get("find-links", "").split()]
    if options.get("no-index", "").lower() not in ("1", "true", "yes", "on"):
        # If `index_urls` is empty, unearth uses PyPI.
        sources += [{"index_urls": index_urls}, *({"index_urls": [url]} for url in extra_index_urls)]
    session: Any = PyPIClient(  # unearth's own client does not satisfy the type of its `session` parameter.
        trusted_hosts=options.get("trusted-host", "").split(),
        verify=_create_ssl_context(options),
        timeout=float(options.get("timeout", _DEFAULT_TIMEOUT_SECONDS)),
        proxy=options.get("proxy"),
        follow_redirects=True,
    )
    session.auth = MultiDomainBasicAuth(prompting=False, index_urls=index_urls + extra_index_urls)
    return [PackageFinder(session, no_binary=[package_name], **source) for source in sources]


def _create_ssl_context(options: Mapping[str, str]) -> ssl.SSLContext | bool:
    """Return a context with the certificates in `options`, or `True` for the HTTP client's default verification."""
    if not options.keys() & {"cert", "client-cert"}:
        return True
    context = ssl.create_default_context()
    if "cert" in options:
        path = Path(options["cert"]).expanduser()
        context.load_verify_locations(*((None, path) if path.is_dir() else (path,)))
    if "client-cert" in options:
        context.load_cert_chain(Path(options["client-cert"]).expanduser())
    return context
