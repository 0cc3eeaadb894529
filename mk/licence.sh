#!/bin/sh
# Usage: licence.sh NAME FILE [FOLDER]
# Prints the licence of the library NAME, as the package that holds FILE states it. FILE may also be
# a .deb that was unpacked in FOLDER. For any other file, FOLDER is the root of a CUDA toolkit.
# Packages of warpcheck carry these texts, so a text that cannot be found draws a warning.
set -eu
name=$1
file=$(realpath "$2")
folder=${3:-/nonexistent}

# Each of these sets $origin, and lists the texts in $texts, one a line.
from_deb() {
  [ "${file%.deb}" != "$file" ] || return 1
  package=$(dpkg-deb --field "$file" Package)
  origin="the package $package $(dpkg-deb --field "$file" Version); \`apt-get source\` has its source"
  texts=$folder/usr/share/doc/$package/copyright
  # Boost's own package has only a notice, and the versioned one has the licence.
  for other in "$folder/usr/share/doc/${package%-dev}"[0-9]*-dev/copyright; do
    [ ! -f "$other" ] || texts=$other
  done
}

from_dpkg() {
  # Where /lib is a link to /usr/lib, dpkg may know the file by its old path.
  package=$({ dpkg-query --search "$file" || dpkg-query --search "${file#/usr}"; } 2>/dev/null) || return
  package=${package%%:*}
  origin="the package $(dpkg-query --show --showformat='${Package} ${Version}\n' "$package" | head -n 1)"
  origin="$origin; \`apt-get source\` has its source"
  texts=/usr/share/doc/$package/copyright
}

from_rpm() {
  package=$(rpm --query --file "$file" 2>/dev/null) || return
  origin="the package $package; \`dnf download --source\` has its source"
  texts=$(rpm --query --licensefiles "$package")
}

# NVIDIA's installer, its wheels and conda each keep the text in another place.
from_folders() {
  origin=$(basename "$file")
  prefix=$(dirname "$(dirname "$file")")
  for texts in "$folder/EULA.txt" "$folder/LICENSE" \
    "$folder"/dist-info/nvidia_cuda_runtime*/licenses/* \
    "$folder"/../../nvidia_cuda_runtime*/licenses/* \
    "$(conda_package)"/info/licenses/* "$prefix/share/licenses/$name"/*; do
    [ ! -f "$texts" ] || return 0
  done
}

conda_package() {
  sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' \
    "$folder"/conda-meta/cuda-cudart-static_*.json 2>/dev/null || echo /nonexistent
}

has_texts() { [ -f "$(echo "$texts" | head -n 1)" ]; }

for source in from_deb from_dpkg from_rpm from_folders; do
  texts=
  ! { "$source" && has_texts; } || break
done
echo "This build of warpcheck holds code of $name, from $origin."
if ! has_texts; then
  echo "warning: no licence text found for $name; add it before you pass this build on" >&2
  echo "Its licence text was not found on the machine that built it."
  exit 0
fi
echo "$texts" | while IFS= read -r text; do
  echo
  cat "$text"
  # Of the usual licences, Debian gives only the name or the path.
  sed -n 's|.*/usr/share/common-licenses/\([A-Za-z0-9.-]*[A-Za-z0-9]\).*|\1|p
    s/^License: \([A-Za-z0-9.-]*\).*/\1/p' "$text" | sort -u | sed 's|^|/usr/share/common-licenses/|' |
    while IFS= read -r common; do
      [ ! -f "$common" ] || { printf '\n---- %s ----\n' "${common##*/}" && cat "$common"; }
    done
done
