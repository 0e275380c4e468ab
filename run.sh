#!/usr/bin/env bash
# Sets up what is missing. Then: no arguments = serve, `test` = all checks, anything else = `g2hud ...`.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
venv=$here/.venv
# The newest Python that has wheels on every supported machine.
fetched_python=3.13

say() { printf 'run.sh: %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null 2>&1; }

# Installs system packages, asking first where that needs sudo.
install_packages() {
  local install
  if has brew; then install="brew install"
  elif has apt-get; then install="apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq"
  elif has dnf; then install="dnf install -y"
  elif has pacman; then install="pacman -S --needed --noconfirm"
  else say "install these yourself (on macOS, with Homebrew): $*"; return 1
  fi
  if has brew || [ "$(id -u)" = 0 ]; then
    say "installing $*"
    sh -c "$install $*" >&2
  elif [ -t 0 ] && read -r -p "run.sh: install $* with sudo? [y/N] " reply && [[ $reply == [yY]* ]]; then
    sudo sh -c "$install $*" >&2
  else
    say "not installed. To do it yourself: sudo sh -c '$install $*'"
    return 1
  fi
}

# Takes PROGRAM:PACKAGE pairs. With no program, the package is a Debian library.
need() {
  local pair missing=()
  for pair in "$@"; do
    if [ -n "${pair%:*}" ]; then has "${pair%:*}" || missing+=("${pair#*:}")
    elif has dpkg; then dpkg -s "${pair#*:}" >/dev/null 2>&1 || missing+=("${pair#*:}")
    fi
  done
  [ ${#missing[@]} -eq 0 ] || install_packages "${missing[@]}"
}

# Runs a command unless it has already succeeded for these contents of a file.
once_per() {
  local stamp=$1 contents=$2
  shift 2
  [ "$(cat "$stamp" 2>/dev/null)" = "$contents" ] && return
  "$@" >&2
  printf '%s' "$contents" >"$stamp"
}

# Whether the locked packages have wheels for this Python. For 3.14, a Mac needs Apple silicon and macOS 14.
is_supported() {
  "$1" -I -c '
import platform, sys, sysconfig
macos = platform.mac_ver()[0]
newest = 13 if macos and (platform.machine() != "arm64" or int(macos.split(".")[0]) < 14) else 14
is_usual = sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
sys.exit(not (is_usual and (3, 11) <= sys.version_info[:2] <= (3, newest)))' 2>/dev/null
}

# An environment loses its packages when its Python is upgraded or removed.
is_sound() {
  local modules=pip
  [ ! -e "$venv/bin/g2hud" ] || modules="pip ctranslate2 flask numpy onnxruntime pydantic typer"
  is_supported "$venv/bin/python" &&
    "$venv/bin/python" -I -c 'import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))' $modules
}

venv_from_installed_python() {
  local python
  for python in python3 python3.13 python3.12 python3.11 python3.14; do
    is_supported "$python" || continue
    "$python" -c 'import ensurepip' 2>/dev/null || install_packages "$python-venv" || continue
    "$python" -m venv --clear "$venv" && return
  done
  return 1
}

# uv downloads a Python for this user alone. Any Python's pip can fetch uv itself.
venv_from_uv() {
  local uv=uv
  if ! has uv; then
    uv=$venv/uv/bin/uv
    python3 -m venv "$venv/uv" && "$venv/uv/bin/pip" install --quiet --disable-pip-version-check --only-binary :all: uv || return
  fi
  "$uv" venv --quiet --no-project --allow-existing --seed --python "$fetched_python" "$venv"
}

venv_from_conda() {
  local conda
  for conda in micromamba mamba conda; do
    has "$conda" || continue
    "$conda" create --quiet --yes --prefix "$venv" --override-channels --channel conda-forge "python=$fetched_python" pip
    return
  done
  return 1
}

venv_from_system_package() {
  if has brew; then install_packages "python@$fetched_python"; else install_packages "python$fetched_python"; fi &&
    venv_from_installed_python
}

make_venv() {
  local source
  [ ! -e "$venv" ] || say "$venv is broken or has an unsupported Python, so it is made again"
  for source in installed_python uv conda system_package; do
    rm -rf "$venv"
    [ "$source" != uv ] || say "no installed Python is supported, so Python $fetched_python is fetched"
    "venv_from_$source" >&2 && is_sound && return
  done
  rm -rf "$venv"
  say "g2hud needs Python 3.11 to 3.13, or 3.14 except on macOS 13 and Intel Macs. Install one, then run this again."
  return 1
}

install_python() {
  say "installing Python packages"
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --only-binary :all: -r "$here/$1" -e "$here"
}

python_packages() {
  is_sound || make_venv
  [ -e "$venv/bin/g2hud" ] || rm -f "$venv/$1.installed"
  once_per "$venv/$1.installed" "$here $(cat "$here/$1" "$here/pyproject.toml" | cksum)" install_python "$1"
}

check_all() {
  cd "$here"
  local wanted=(tmux:tmux rg:ripgrep git:git node:nodejs npm:npm)
  if [ "$(uname)" = Linux ]; then
    wanted+=(sshd:openssh-server ssh:openssh-client chromium:chromium Xvfb:xvfb pulseaudio:pulseaudio
      paplay:pulseaudio-utils :libasound2-plugins :libportaudio2 :libwebkit2gtk-4.1-0)
  fi
  PATH=$PATH:/usr/sbin need "${wanted[@]}"
  python_packages requirements-dev.lock
  once_per node_modules/.installed "$(cksum <package-lock.json)" npm ci --ignore-scripts
  PATH=$venv/bin:$PATH
  G2HUD_HOME=$venv/no-config g2hud fetch
  ruff check .
  ruff format --check .
  mypy
  lint-imports
  npm run --silent check
  pytest --numprocesses 2 --dist loadfile "$@"
}

case "${1-}" in
  test) shift; check_all "$@"; exit ;;
  "" | --host* | --port* | --lan) set -- serve "$@" ;;
esac
case "$1" in
  serve | demo) need tmux:tmux rg:ripgrep || say "going on without them" ;;
  listen) need :libportaudio2 || say "going on without it" ;;
esac
python_packages requirements.lock
exec "$venv/bin/g2hud" "$@"
