#!/usr/bin/env bash
# usage: package.sh BUILD OUT
# Makes a tarball and a .deb in OUT from the programs in BUILD, and prints their paths. It compiles nothing, and
# needs no root. It has to run on the Debian system that built them, whose records say what they contain.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
umask 022

if (($# != 2)); then
  echo "usage: package.sh BUILD OUT" >&2
  exit 2
fi
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
build=$(realpath "$1")
mkdir -p "$2"
out=$(realpath "$2")

cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }

NAME=orkige-testd
MAINTAINER="orkige-testd project <$NAME@maintainers.invalid>"
VERSION=$(cached CMAKE_PROJECT_VERSION)
PRIVATE=$(cached CMAKE_INSTALL_LIBDIR)/$NAME
DOCS=share/doc/$NAME
# What every Linux system with a C++ runtime has.
SYSTEM_LIBRARIES='^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc[+][+])[.]so.*)$'
# One header of each library that is compiled in and has no archive.
HEADERS=(boost/asio.hpp CLI/CLI.hpp glm/glm.hpp nlohmann/json.hpp toml++/toml.h)

# The time of every file, so that the same build gives the same packages.
SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git -C "$here" log -1 --format=%ct 2>/dev/null || date +%s)}
export SOURCE_DATE_EPOCH

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/$NAME-$VERSION

shared_libraries() {
  ldd "$build"/bin/{orkige-testd,orkige_player} |
    awk -v usual="$SYSTEM_LIBRARIES" '$2 == "=>" && $1 !~ usual { print $3 }' | sort -u
}

# The Debian packages whose code is linked or bundled, a line each: package, source package and source version.
# The pattern */ is for libraries that dpkg knows by their paths from before /usr was merged.
ingredients() {
  {
    shared_libraries
    cached '[^:]*' | grep '^/.*[.]a$'
    printf '/usr/include/%s\n' "${HEADERS[@]}"
  } | xargs realpath | sed 's|^/usr/|*/|' | xargs dpkg-query --search | sed 's/: .*//' | sort -u |
    xargs dpkg-query --show --showformat "\${Package} \${source:Package} \${source:Version}\n" | sort -u -k2,2
}

add_licences() {
  local folder=$tree/$DOCS/licences package source version
  mkdir "$folder"
  echo "The programs contain, or come with, code from these Debian source packages:" >"$folder/README"
  while read -r package source version; do
    cp "/usr/share/doc/$package/copyright" "$folder/$source"
    echo "  $source $version" >>"$folder/README"
  done <"$work/ingredients"
  [[ -e $tree/$PRIVATE/liborkige_jolt.so ]] || return 0
  if [[ ! -f $(cached JOLT_LICENSE) ]]; then
    echo "package.sh: the licence of Jolt was not found; configure with -DJOLT_LICENSE=FILE" >&2
    return 1
  fi
  cp "$(cached JOLT_LICENSE)" "$folder/jolt"
  echo "They also come with Jolt Physics 5.5, whose licence is in the file jolt." >>"$folder/README"
}

stage() {
  cmake --install "$build" --prefix "$tree" --component programs >/dev/null
  strip --remove-section=.comment "$tree"/bin/*
  mkdir -p "$tree/$PRIVATE"
  find "$tree/$PRIVATE" -type f -exec strip --remove-section=.comment {} +
  shared_libraries | xargs install -m 644 -t "$tree/$PRIVATE"
  ingredients >"$work/ingredients"
  add_licences
  chmod -R u=rwX,go=rX "$tree"
}

make_tarball() {
  local file folder=$tree/$DOCS/licences
  file=$out/$NAME-$VERSION-linux-$(uname -m).tar.gz
  # Debian's notices refer to texts that only Debian has.
  mkdir "$folder/common-licenses"
  grep -rhoE '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "$folder" | sort -u | while read -r text; do
    [[ ! -e $text ]] || cp "$text" "$folder/common-licenses"
  done
  tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner --mtime="@$SOURCE_DATE_EPOCH" \
    -czf "$file" "${tree##*/}"
  rm -r "$folder/common-licenses"
  echo "$file"
}

# Run in the folder that holds debian/NAME. dpkg-shlibdeps needs this layout to tell which libraries are private.
dependencies() {
  touch debian/control
  local private=$PWD/debian/$NAME/usr/$PRIVATE
  find "$private" -type f -name '*.so.*' -printf "%f $NAME\n" | sed 's/[.]so[.]/ /' >debian/shlibs.local
  dpkg-shlibdeps -O --warnings=0 -x"$NAME" -l"$private" "debian/$NAME"/usr/bin/* "$private"/* |
    sed 's/^shlibs:Depends=//'
}

# Run in the package's root. Moves things to where Debian keeps them.
debianise() {
  mv usr/share/zsh/{site-functions,vendor-completions}
  install -D -m 644 -t "etc/$NAME" "usr/$DOCS"/examples/*.toml
  install -D -m 644 "$here/lintian-overrides" "usr/share/lintian/overrides/$NAME"
  rm "usr/$DOCS/LICENSE"
  cat >"usr/$DOCS/copyright" <<TEXT
Copyright $(date -u -d "@$SOURCE_DATE_EPOCH" +%Y) The $NAME project

Licensed under the Apache License, Version 2.0: see /usr/share/common-licenses/Apache-2.0.
The notices of the libraries that are linked or bundled are in /usr/$DOCS/licences.
TEXT
  cat >"usr/$DOCS/changelog" <<TEXT
$NAME ($VERSION) unstable; urgency=medium

  * Version $VERSION. The project's git history has the changes.

 -- $MAINTAINER  $(date -u -R -d "@$SOURCE_DATE_EPOCH")
TEXT
  gzip -9n "usr/$DOCS/changelog" usr/share/man/man1/*
}

make_deb() {
  local root=$work/debian/$NAME architecture depends file
  architecture=$(dpkg --print-architecture)
  file=$out/${NAME}_${VERSION}_$architecture.deb
  mkdir -p "$root/DEBIAN"
  mv "$tree" "$root/usr"
  depends=$(cd "$work" && dependencies)
  cd "$root"
  debianise
  install -m 755 -t DEBIAN "$here"/{postinst,prerm,postrm}
  find etc -type f -printf '/%p\n' | sort >DEBIAN/conffiles
  find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums
  cat >DEBIAN/control <<TEXT
Package: $NAME
Version: $VERSION
Architecture: $architecture
Maintainer: $MAINTAINER
Installed-Size: $(du -sk --apparent-size --exclude=DEBIAN . | cut -f1)
Depends: $depends
Built-Using: $(awk '{ printf "%s%s (= %s)", (NR > 1 ? ", " : ""), $2, $3 }' "$work/ingredients")
Section: devel
Priority: optional
Description: test runner for the Lua tests of Orkige games
 Runs a game's tests across several headless player processes, on one machine
 or many, and merges their results into one JSONL file. It comes with systemd
 units for a server and for a worker, which are not enabled.
TEXT
  dpkg-deb --root-owner-group -Zgzip -z6 --build . "$file" >/dev/null
  echo "$file"
}

stage
make_tarball
make_deb
