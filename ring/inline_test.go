package ring

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestHotCallsAreInlined(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("needs the compiler")
	}
	out, err := exec.Command("go", "build", "-gcflags=-S", "./testdata/hot").CombinedOutput()
	require.NoError(t, err, "%s", out)
	body := regexp.MustCompile(`(?m)^\S+/hot\.Calls STEXT.*\n(\t.*\n)+`).Find(out)
	require.NotEmpty(t, body)
	for _, call := range regexp.MustCompile(`\tCALL\t(\S+)`).FindAllSubmatch(body, -1) {
		if callee := string(call[1]); !strings.HasPrefix(callee, "runtime.") {
			require.Regexp(t, `\.(makeRoom|shrink|resize|Slices)\(`, callee, "nothing may be called for every item")
		}
	}
}
