#!/bin/sh
# Installs Debian's Chromium if it is missing and that takes no password. Otherwise says how.
has() { command -v "$1" >/dev/null 2>&1; }

has "${CHROMIUM:-chromium}" && exit 0

if [ -z "${CHROMIUM:-}" ] && has apt-get; then
  [ "$(id -u)" = 0 ] || as_root="sudo -n"
  {
    $as_root apt-get update -qq
    $as_root apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core
  } >/dev/null 2>&1
  has chromium && exit 0
fi

echo "Chromium is missing: run 'sudo apt-get install chromium', or set CHROMIUM to the path of Chromium or Chrome" >&2
exit 1
