// Package dataset finds the third-party test data that is not kept in this repository.
package dataset

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns the path of name under the folder that ASHLAR_TESTDATA gives, and
// skips the test if that is unset.
func Path(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("ASHLAR_TESTDATA")
	if root == "" {
		t.Skipf("needs the data set %s: set ASHLAR_TESTDATA to the folder that holds it", name)
	}
	return filepath.Join(root, filepath.FromSlash(name))
}
