#!/bin/sh
# Makes sure that the given tools exist: installs the missing ones where that needs no password,
# and otherwise prints the one command that does. GMP and MPFR are built from source, with cc and m4.
set -eu

have() { command -v "$1" >/dev/null 2>&1; }

if ! have cargo; then
    echo "Rust is missing. Install it with:" >&2
    echo "  curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh" >&2
    exit 1
fi

missing=
for tool in "$@"; do
    have "$tool" || missing="$missing $tool"
done
[ -n "$missing" ] || exit 0

# The packages of the tools that do not come with a compiler.
others=
if have apt-get; then jdk=default-jdk-headless; elif have apk; then jdk=openjdk21; elif have pacman; then jdk=jdk-openjdk; else jdk=java-devel; fi
for tool in $missing; do
    case $tool in cc | c++ | m4) ;; lrsnash) others="$others lrslib" ;; javac) others="$others $jdk" ;; *) others="$others $tool" ;; esac
done

if have apt-get; then
    install="apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y build-essential m4$others"
elif have dnf; then
    install="dnf install -y gcc gcc-c++ m4 diffutils$others"
elif have apk; then
    install="apk add build-base m4$others"
elif have pacman; then
    install="pacman -S --needed --noconfirm gcc m4 diffutils$others"
elif have zypper; then
    install="zypper install -y gcc gcc-c++ m4 diffutils$others"
elif have xcode-select; then
    printf 'Missing:%s. Install with:\n  xcode-select --install\n' "$missing" >&2
    exit 1
else
    echo "Missing:$missing. Install with this system's package manager." >&2
    exit 1
fi

if [ "$(id -u)" = 0 ]; then
    as_root=
elif have sudo && sudo -n true 2>/dev/null; then
    as_root=sudo
else
    printf "Missing:%s. Install with:\n  sudo sh -c '%s'\n" "$missing" "$install" >&2
    exit 1
fi
echo "Installing what is missing:$missing" >&2
$as_root sh -c "$install" >&2
