package ashlar_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "example.com/ashlar.git/"

func goCommand(t *testing.T, args ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("runs the go command")
	}
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	return string(output)
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestReadmeProgramsPrintWhatTheySay(t *testing.T) {
	snippets := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read(t, "README.md"), -1)
	require.NotEmpty(t, snippets)
	for _, snippet := range snippets {
		program := filepath.Join(t.TempDir(), "main.go")
		require.NoError(t, os.WriteFile(program, []byte(snippet[1]), 0o600))
		_, comment, _ := strings.Cut(snippet[1], "// Output:\n")
		want := strings.ReplaceAll(strings.TrimSuffix(comment, "}\n"), "\t// ", "")
		require.Equal(t, want, goCommand(t, "run", program))
	}
}

func TestLinksInTheManualLeadToFiles(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	link := regexp.MustCompile(`\]\(([\w./-]+\.(?:md|svg|go))[#)]`)
	for _, page := range append(pages, "README.md") {
		for _, match := range link.FindAllStringSubmatch(read(t, page), -1) {
			assert.FileExists(t, filepath.Join(filepath.Dir(page), match[1]), "a link in %s", page)
		}
	}
}

func TestStructurePackagesAreIndependent(t *testing.T) {
	for line := range strings.Lines(goCommand(t, "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		paths := strings.Fields(line)
		importer, _, _ := strings.Cut(strings.TrimPrefix(paths[0], module), "/")
		for _, path := range paths[1:] {
			if local, ours := strings.CutPrefix(path, module); ours {
				imported, _, _ := strings.Cut(local, "/")
				assert.True(t, slices.Contains([]string{importer, "hashing", "internal"}, imported), "%s imports %s", paths[0], path)
			}
		}
	}
}
