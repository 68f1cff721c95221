#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Make build/linux: the base, patches/ on top, and any newer edits in tools/.
. "$(dirname "$0")/lib.sh"
. "$TOP/scripts/tree.sh"

assemble ""
