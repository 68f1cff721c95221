#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Fold tools/ into the commits that add those files, and rewrite patches/.
. "$(dirname "$0")/lib.sh"
. "$TOP/scripts/tree.sh"

COVER=$TOP/Documentation/cover-letter.txt
OUT=$BUILD/patches.tmp

assemble back
added=$(added_files "$TREE")

stray=$({ tree_git diff --name-only HEAD; tree_git ls-files --others --exclude-standard; } |
	grep -vxF "$added" || true)
[ -z "$stray" ] || die "first commit these in build/linux:"$'\n'"$stray"

tree_git reset -q
for file in $(tree_git diff --name-only); do
	tree_git commit -q --fixup "$(tree_git log --format=%H --diff-filter=A base.. -- "$file")" \
		-- "$file"
done
if [ -n "$(tree_git log --oneline -E --grep '^(fixup|amend)! ' base..)" ]; then
	GIT_SEQUENCE_EDITOR=: tree_git rebase -q -i --autosquash base ||
		die "resolve the conflict in build/linux, finish the rebase, and run this again"
fi

twice=$(tree_git log --format= --name-only base.. | grep -xF "$added" | sort | uniq -d)
[ -z "$twice" ] || die "one patch adds a file whole, but a later one changes:"$'\n'"$twice"

# The cover letter takes its sender and date from the series, not from this run.
rm -rf "$OUT"
GIT_COMMITTER_NAME=$(tree_git log -1 --format=%an) GIT_COMMITTER_EMAIL=$(tree_git log -1 --format=%ae) \
GIT_COMMITTER_DATE=$(tree_git log -1 --format=%aD) \
	tree_git -c core.abbrev=12 format-patch -q --zero-commit --no-signature --no-renames \
	--cover-letter -o "$OUT" base

letter=$(<"$OUT/0000-cover-letter.patch")
blurb=$(tail -n +3 "$COVER")
letter=${letter/'*** SUBJECT HERE ***'/"$(head -n 1 "$COVER")"}
printf '%s\n' "${letter/'*** BLURB HERE ***'/"$blurb"}" |
	sed "s/^Date: .*/Date: $(tree_git log -1 --format=%aD)/" >"$OUT/0000-cover-letter.patch"

mkdir -p "$TOP/patches"
rm -f "$TOP"/patches/*.patch
mv "$OUT"/*.patch "$TOP/patches"
rmdir "$OUT"
remember_series
say "Exported $(series | wc -l) patches"
