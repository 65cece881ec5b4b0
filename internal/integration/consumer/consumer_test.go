//go:build consumer

// Package consumer_test builds the tour, which uses all seven packages, as a
// program outside the checkout would: against the last commit, with no workspace
// and no replace directive.
package consumer_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

const library = "example.com/ashlar.git"

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%v:\n%s", cmd, output)
	return strings.TrimSpace(string(output))
}

// clone returns a new clone whose main branch is the checkout's last commit.
func clone(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	run(t, ".", "git", "clone", "--quiet", run(t, ".", "git", "rev-parse", "--show-toplevel"), dir)
	run(t, dir, "git", "checkout", "--quiet", "-B", "main")
	return dir
}

// buildTour gets the library at version and runs the tour on it. Modules come
// from the proxy folders given and from the module cache, never from the network.
func buildTour(t *testing.T, source, version string, proxies ...string) {
	t.Helper()
	t.Setenv("GOWORK", "off")
	run(t, source, "go", "mod", "download", "all")
	proxies = append(proxies, filepath.Join(run(t, source, "go", "env", "GOMODCACHE"), "cache", "download"))
	t.Setenv("GOPROXY", "file://"+strings.Join(proxies, ",file://"))
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOFLAGS", "-modcacherw")

	program := t.TempDir()
	require.NoError(t, os.CopyFS(program, os.DirFS(filepath.Join(source, "examples", "tour"))))
	run(t, program, "go", "mod", "init", "outside")
	packages := []string{"bitmap", "bloom", "skiplist", "ring", "timewheel", "hashring", "zipper"}
	for _, name := range packages {
		run(t, program, "go", "get", library+"/"+name+"@"+version)
	}
	output := run(t, program, "go", "run", ".", source)
	for _, name := range packages {
		require.Contains(t, output, name+":")
	}
}

func TestGoGetFromAGitURL(t *testing.T) {
	source := clone(t)
	t.Setenv("GOPRIVATE", library)
	t.Setenv("GIT_CONFIG_COUNT", "3")
	t.Setenv("GIT_CONFIG_KEY_0", "url.file://"+source+".insteadOf")
	t.Setenv("GIT_CONFIG_VALUE_0", "https://example.com/ashlar")
	// If the rewrite above ever misses, git must fail and not try the network.
	t.Setenv("GIT_CONFIG_KEY_1", "protocol.https.allow")
	t.Setenv("GIT_CONFIG_VALUE_1", "never")
	t.Setenv("GIT_CONFIG_KEY_2", "protocol.ssh.allow")
	t.Setenv("GIT_CONFIG_VALUE_2", "never")
	buildTour(t, source, "main")
}

func TestGoGetFromAModuleZip(t *testing.T) {
	const version = "v0.0.1"
	source, proxy := clone(t), t.TempDir()
	versions := filepath.Join(proxy, library, "@v")
	require.NoError(t, os.MkdirAll(versions, 0o755))

	var archive strings.Builder
	require.NoError(t, zip.CreateFromDir(&archive, module.Version{Path: library, Version: version}, source))
	goMod, err := os.ReadFile(filepath.Join(source, "go.mod"))
	require.NoError(t, err)
	for suffix, content := range map[string]string{".zip": archive.String(), ".mod": string(goMod), ".info": `{"Version":"` + version + `"}`} {
		require.NoError(t, os.WriteFile(filepath.Join(versions, version+suffix), []byte(content), 0o644))
	}
	buildTour(t, source, version, proxy)
}
