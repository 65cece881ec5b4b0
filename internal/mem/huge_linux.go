package mem

import (
	"bytes"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// hugePagesAllowed reports the administrator's choice, which MADV_COLLAPSE would override.
var hugePagesAllowed = sync.OnceValue(func() bool {
	setting, err := os.ReadFile("/sys/kernel/mm/transparent_hugepage/enabled")
	return err == nil && !bytes.Contains(setting, []byte("[never]"))
})

func adviseHugePages(b []byte) {
	// A kernel without transparent huge pages refuses, and small pages work as well.
	_ = unix.Madvise(b, unix.MADV_HUGEPAGE)
	// That covers only pages not yet touched. Memory that Go reuses already has small ones.
	if hugePagesAllowed() {
		_ = unix.Madvise(b, unix.MADV_COLLAPSE)
	}
}
