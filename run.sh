#!/usr/bin/env bash
# Sets up what is missing. Then: no arguments = serve, `test` = all checks, anything else = `g2hud ...`.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
venv=$here/.venv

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

make_venv() {
  local python
  for python in python3 python3.13 python3.12 python3.11; do
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || continue
    "$python" -c 'import ensurepip' 2>/dev/null || install_packages "$python-venv"
    "$python" -m venv "$venv"
    return
  done
  say "g2hud needs Python 3.11 or newer"
  return 1
}

install_python() {
  say "installing Python packages"
  "$venv/bin/python" -m pip --version >/dev/null 2>&1 || make_venv
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check -r "$here/$1" -e "$here"
}

python_packages() {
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
