# shellcheck shell=bash
# Debian packages that this machine's own apt does not offer: sources, another CPU's, or another
# release's. They come from the same mirror, by an apt whose files are all in a folder of ours.

# use_archive FOLDER KIND ARCHITECTURE [RELEASE]: KIND is deb or deb-src. Sets APT to its options.
use_archive() {
    local folder=$1 mirror release
    # shellcheck disable=SC2016 # the fields are apt's
    read -r mirror release < <(apt-get indextargets --format '$(REPO_URI) $(CODENAME)' \
        'Label: Debian' 'Component: main' | grep -v -- '-updates$' | head -n 1) ||
        fail "this needs Debian. If it is, run 'apt-get update'."
    mkdir -p "$folder"/{lists/partial,archives/partial,none}
    echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror ${4:-$release} main" \
        >"$folder/sources.list"
    : >"$folder/status"
    APT=(-q -o "Dir::Etc::sourcelist=$folder/sources.list" -o "Dir::Etc::sourceparts=$folder/none"
        -o "Dir::State=$folder" -o "Dir::State::status=$folder/status" -o "Dir::Cache=$folder"
        -o "APT::Architecture=$3" -o "APT::Architectures=$3" -o "APT::Sandbox::User=$(id -un)"
        -o Acquire::Languages=none)
    apt-get "${APT[@]}" update >/dev/null || fail "cannot read the index of $mirror."
}

# unpack_source FOLDER PACKAGE [RELEASE]: its makers' own, into FOLDER/source.
unpack_source() {
    use_archive "$1/apt" deb-src amd64 "${3-}"
    (cd "$1" && apt-get "${APT[@]}" source --download-only --tar-only "$2" >/dev/null) ||
        fail "cannot download the source of $2."
    mkdir "$1/source"
    tar -xf "$(find "$1" -maxdepth 1 -name '*.orig.tar.*' ! -name '*.asc')" -C "$1/source" --strip-components 1
}

# build_once FOLDER FUNCTION: the function works in an empty folder, and fills `out` in it.
build_once() {
    fill_once "$1" build_staged "$2"
}

build_staged() {
    local folder=$1 staging=$1.partial
    echo "Making ${folder##*/} for the guest, once, in ${folder%/*}"
    rm -rf "$staging"
    mkdir -p "$staging/out"
    "$2" "$staging"
    mv "$staging/out" "$folder"
    rm -rf "$staging"
}
