package mem

import "golang.org/x/sys/unix"

func adviseHugePages(b []byte) {
	// A kernel without transparent huge pages refuses, and small pages work as well.
	_ = unix.Madvise(b, unix.MADV_HUGEPAGE)
}
