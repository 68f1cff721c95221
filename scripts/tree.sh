# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Sourced: keep build/linux in step with patches/ and tools/, losing no edit
# on either side.  STATE remembers how things were when they last agreed.

STATE=$TREE/.git/perf-to-trace

series_hash() { series | xargs -r -d '\n' cat | sha256sum; }

# file_hash PATH: "none" if there is no such file
file_hash() {
	[ -f "$1" ] || { echo none; return; }
	printf '%s%s\n' "$(sha256sum <"$1" | cut -c-32)" "$([ ! -x "$1" ] || echo x)"
}

# added_files DIR: the files that the series in that repository adds
added_files() { plain_git "$1" diff --name-only --no-renames --diff-filter=A base HEAD; }

remember_series() {
	mkdir -p "$STATE"
	series_hash >"$STATE/series"
	tree_git rev-parse HEAD >"$STATE/head"
}

load_synced() {
	local hash file

	declare -gA synced=()
	[ -f "$STATE/files" ] || return 0
	while read -r hash file; do
		synced[$file]=$hash
	done <"$STATE/files"
}

save_synced() {
	local file

	mkdir -p "$STATE"
	for file in "${!synced[@]}"; do
		echo "${synced[$file]} $file"
	done >"$STATE/files"
}

# Is there anything in the tree that neither patches/ nor tools/ has?
has_unexported_work() {
	local file

	[ "$(tree_git rev-parse HEAD)" = "$(cat "$STATE/head" 2>/dev/null)" ] || return 0
	[ -z "$(tree_git stash list)" ] || return 0
	while read -r file; do
		[ "$(file_hash "$TREE/$file")" = "${synced[$file]:-}" ] || return 0
	done < <(tree_git diff --name-only HEAD; tree_git ls-files --others --exclude-standard)
	return 1
}

copy_file() {
	mkdir -p "${2%/*}"
	cp --preserve=mode "$1" "$2"
}

# sync_files [back]: bring edits from tools/ to the tree; with "back", the other way too
sync_files() {
	local file ours theirs

	while read -r file; do
		ours=$(file_hash "$TOP/$file") theirs=$(file_hash "$TREE/$file")
		if [ "$ours" = "$theirs" ]; then
			synced[$file]=$ours
		elif [ "$theirs" = "${synced[$file]:-none}" ]; then
			[ "$ours" != none ] ||
				die "$file is gone: take it out of its commit in build/linux too"
			copy_file "$TOP/$file" "$TREE/$file"
			synced[$file]=$ours
		elif [ "$ours" != "${synced[$file]:-none}" ]; then
			save_synced
			die "$file was changed both here and in build/linux: make the two the same"
		elif [ "${1:-}" = back ] && [ "$theirs" = none ]; then
			rm "$TOP/$file"
			unset 'synced[$file]'
		elif [ "${1:-}" = back ]; then
			copy_file "$TREE/$file" "$TOP/$file"
			synced[$file]=$theirs
		fi
	done < <({ our_files; added_files "$TREE"; } | sort -u)
	save_synced
}

assemble() {
	local file

	[ -d "$TREE/.git" ] || [ ! -e "$TREE" ] || die "build/linux is not a repository: move it away"
	[ ! -d "$TREE/.git/rebase-merge" ] || die "finish the rebase in build/linux first"
	load_synced
	if [ "$(series_hash)" != "$(cat "$STATE/series" 2>/dev/null)" ]; then
		if [ ! -d "$TREE/.git" ]; then
			new_repo "$TREE"
		elif has_unexported_work; then
			die "patches/ has changed, and build/linux has work that is not exported." \
				"Move build/linux away, and pick the work from there"
		fi
		say "Applying the series"
		tree_git reset -q --hard base
		tree_git clean -qfd
		if ! apply_series "$TREE"; then
			tree_git am --abort
			mkdir -p "$STATE"
			tree_git rev-parse HEAD >"$STATE/head"
			rm -f "$STATE/series"
			die "patches/ does not apply to Linux $(linux_version "$BASE")"
		fi
		synced=()
		for file in $(added_files "$TREE"); do
			synced[$file]=$(file_hash "$TREE/$file")
		done
		remember_series
	fi
	sync_files "$@"
}
