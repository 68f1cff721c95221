#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# check-series.sh CHECK...: apply patches/ to the untouched base, and check it.
#   tools    its new files are those of tools/
#   style    checkpatch, and the tags of each message
#   builds   every patch builds
# shellcheck disable=SC2317 # the checks are called by name
. "$(dirname "$0")/lib.sh"
. "$TOP/scripts/tree.sh"

WORK=$BUILD/series
COPY=$WORK/linux

check_tools() {
	local file

	diff -u --label patches/ --label tools/ <(added_files "$COPY" | sort) <(our_files) ||
		die "patches/ and tools/ have different files: run make patches"
	for file in $(our_files); do
		[ "$(file_hash "$TOP/$file")" = "$(file_hash "$COPY/$file")" ] ||
			die "$file is not as in patches/: run make patches"
	done
	say "patches/ and tools/ agree"
}

check_style() {
	local untagged

	untagged=$(series | xargs -d '\n' grep -L '^Assisted-by: LLM$' || true)
	[ -z "$untagged" ] || die "no Assisted-by in: $untagged"
	! grep -l '^Signed-off-by:' "$TOP"/patches/*.patch || die "only the sender signs off"

	# The base has no history, and MAINTAINERS is for the sender to change.
	series | (cd "$COPY" && xargs -d '\n' -P "$JOBS" -n 4 "${CHECKPATCH[@]}" --no-signoff \
		--ignore FILE_PATH_CHANGES,UNKNOWN_COMMIT_ID) || die "checkpatch objects"
	say "checkpatch finds nothing"
}

# Without optimization, which halves the time.  make builds the whole series with it.
check_builds() {
	local commit

	for commit in $(plain_git "$COPY" rev-list --reverse base..HEAD); do
		plain_git "$COPY" checkout -q "$commit"
		plain_git "$COPY" log -1 --format=%s
		# No compiler sees these.
		plain_git "$COPY" diff --name-only HEAD~ | grep -qvE '/(tests/shell|Documentation)/' ||
			continue
		"$TOP/scripts/build.sh" "$COPY" "$WORK/obj" DEBUG=1 EXTRA_CFLAGS='-O0 -g0' \
			NO_PERF_READ_VDSO32=1 NO_PERF_READ_VDSOX32=1 "$WORK/obj/perf" 2>"$WORK/errors" ||
			{ cat "$WORK/errors" >&2; exit 1; }
	done
	say "Every patch builds"
}

rm -rf "$WORK"
mkdir -p "$WORK"
new_repo "$COPY"
apply_series "$COPY" || die "patches/ does not apply"
for name in "$@"; do
	"check_$name"
done
rm -rf "$WORK"
