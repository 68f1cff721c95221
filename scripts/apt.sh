# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Sourced: download from another Debian suite, with an apt state of our own,
# so that the user's sources and package lists stay as they are.

KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg

# The Debian archive that the user's apt is set up for
debian_mirror() {
	local uris

	# shellcheck disable=SC2016
	uris=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian')
	# Before the first "apt-get update" no origin is known: go by the name.
	# shellcheck disable=SC2016
	[ -n "$uris" ] || uris=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' |
		grep -i debian | grep -v security)
	[ -n "$uris" ] && head -n 1 <<<"$uris"
}

# suite_apt SUITE TOOL ARGS...
suite_apt() {
	local state=$BUILD/apt/$1 tool=$2

	shift 2
	"$tool" -o Dir::State="$state" -o Dir::State::status="$state/status" \
		-o Dir::Cache="$state/cache" -o Dir::Etc::SourceList="$state/sources.list" \
		-o Dir::Etc::SourceParts="$state/none" -o Dir::Etc::Preferences="$state/none/none" \
		-o Dir::Etc::PreferencesParts="$state/none" -o Acquire::Languages=none \
		-o APT::Sandbox::User="$(id -un)" -c "$state/apt.conf" "$@"
}

# suite_update SUITE: get its package lists; with $APT_ARCHES, also those of other
# architectures.  Signatures are checked as usual.
suite_update() {
	local suite=$1 state=$BUILD/apt/$1 mirror

	mirror=$(debian_mirror) || die "apt is not set up for a Debian archive"
	mkdir -p "$state/none" "$state/lists/partial" "$state/cache/archives/partial"
	: >"$state/status"
	# The system's hooks would act on the system's caches.
	printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success \
		>"$state/apt.conf"
	echo "deb [signed-by=$KEYRING] $mirror $suite main" >"$state/sources.list"
	if [ -n "${APT_ARCHES:-}" ]; then
		echo "APT::Architectures \"$APT_ARCHES\";" >>"$state/apt.conf"
	fi
	suite_apt "$suite" apt-get -qq update
}

# suite_download SUITE DIR PACKAGE...
suite_download() {
	mkdir -p "$2"
	suite_update "$1" && (cd "$2" && suite_apt "$1" apt-get -qq download "${@:3}")
}
