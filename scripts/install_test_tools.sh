#!/bin/sh
# The tests drive real browsers, and read our output back with FFmpeg's own tools. This installs whichever is missing.
# Its argument is the Python that has Playwright.
set -eu

has() { command -v "$1" >/dev/null; }

apt_install() {
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$1"
}

if ! has ffprobe; then
    if has apt-get; then
        apt_install ffmpeg
    elif has brew; then
        brew install ffmpeg
    else
        echo "The tests need FFmpeg. Install it with your system's package manager." >&2
        exit 1
    fi
fi

if ! has chromium && ! has chromium-browser && ! has google-chrome; then
    if grep -qsx 'ID=debian' /etc/os-release; then
        apt_install chromium
    elif has apt-get; then  # Ubuntu's own Chromium is a snap
        "$1" -m playwright install --with-deps chromium
    else
        "$1" -m playwright install chromium
    fi
fi

# Firefox plays H.264 and AAC with FFmpeg's libraries. Its tests are skipped where there is no `firefox`.
if ! has firefox && ! has firefox-esr; then
    if grep -qsx 'ID=debian' /etc/os-release; then
        apt_install firefox-esr
    else
        echo "Firefox is not installed, so its tests will be skipped." >&2
    fi
fi

# One test file talks to a real llama.cpp server, and is skipped where there is none.
llama=$("$1" -c 'import sys; print(sys.prefix)')/llama.cpp
if ! has llama-server && [ ! -e "$llama/bin/llama-server" ]; then
    { has micromamba && micromamba create --quiet --yes --prefix "$llama" --channel conda-forge 'llama.cpp=*=cpu*'; } ||
        echo "llama-server is not installed, so its tests will be skipped." >&2
fi
