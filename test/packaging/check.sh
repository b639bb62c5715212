#!/bin/sh
# Installs the working tree's package outside the checkout in each way that users do, and runs it.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export npm_config_audit=false npm_config_fund=false npm_config_prefer_offline=true npm_config_loglevel=error

fail() {
  echo "packaging: $1" >&2
  exit 1
}

# Installs $2 into a new project named $1, and uses both the library and the command there.
check_dependency() {
  mkdir "$scratch/$1"
  cd "$scratch/$1"
  echo '{ "private": true, "type": "module" }' >package.json
  npm install "$2"
  cp "$here/exercise.js" "$here/use-library.js" .
  node use-library.js
  node "$here/use-command.js" node_modules/.bin/pleiad
  cp "$here/typed.ts.txt" typed.ts
  "$root/node_modules/.bin/tsc" --strict --noEmit --module nodenext --types node typed.ts
  echo "packaging: $1 works"
}

# A repository of its own, since packing rebuilds from nothing.
mkdir "$scratch/source"
cd "$root"
git ls-files --cached --others --exclude-standard | while read -r file; do
  if [ -e "$file" ]; then echo "$file"; fi
done | tar -cf - -T - | tar -xf - -C "$scratch/source"
cd "$scratch/source"
git init --quiet
git add --all
git -c user.name=check -c user.email=check@localhost commit --quiet --message 'The working tree'

ln -s "$root/node_modules" node_modules
npm pack --silent --pack-destination "$scratch" >/dev/null
tarball=$(echo "$scratch"/pleiad-*.tgz)
tar -tzf "$tarball" >"$scratch/contents"
if grep -E '[/.-](tests?|testing|fixtures?)[/.-]' "$scratch/contents"; then fail 'the tarball holds test code'; fi
if grep -E 'internal/.*\.ts$' "$scratch/contents"; then fail 'the tarball declares internal messages'; fi

check_dependency tarball "$tarball"

cd "$scratch"
npm install --global --prefix "$scratch/global" "$tarball"
node "$here/use-command.js" "$scratch/global/bin/pleiad"
echo 'packaging: global works'

check_dependency git-url "git+file://$scratch/source"
