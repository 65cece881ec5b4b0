// History keeps every version of every row of a CSV file that is exported again
// and again, in SQLite, PostgreSQL, MySQL or MariaDB.
//
//	history merge --db staff.db --key id --at 2024-03-01 staff.csv
//	history asof  --db staff.db --at 2024-03-01
//
// Run it without arguments for the other commands.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/ashlar.git/zipper"
	"example.com/ashlar.git/zipper/csvio"
)

const usage = `usage: history COMMAND --db FILE|URL [flags]

  merge --key COLUMN[,COLUMN] --at TIME SNAPSHOT.csv   record what the table held at a time
  asof [--at TIME]                                     print the table as it was
  show KEY...                                          print the versions of one key
  diff --from TIME [--to TIME]                         print the cells that changed
  export                                               print every version
  snapshots                                            list the snapshots
  withdraw --at TIME                                   undo the merge of a snapshot

FILE is a SQLite database, and URL starts with postgres://, mysql:// or mariadb://.
TIME is a date, which means its start in UTC, or RFC 3339. "history COMMAND -h" lists the flags.`

// A call is one run of the program.
type call struct {
	ctx            context.Context
	stdin          io.Reader
	stdout, stderr io.Writer

	flags     *flag.FlagSet
	args      []string
	db, table string
}

var commands = map[string]func(*call) error{
	"merge": merge, "asof": asOf, "show": show, "diff": diff, "export": export, "snapshots": snapshots, "withdraw": withdraw,
}

// A usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// No signal is caught: a load that is killed leaves nothing behind.
func main() { os.Exit(run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

// run returns the exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if len(args) > 0 && slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		fmt.Fprintln(stdout, usage)
		return 0
	}
	if len(args) == 0 || commands[args[0]] == nil {
		fmt.Fprintln(stderr, usage)
		return 2
	}
	c := &call{ctx: ctx, stdin: stdin, stdout: stdout, stderr: stderr, args: args[1:]}
	c.flags = flag.NewFlagSet(args[0], flag.ContinueOnError)
	c.flags.SetOutput(io.Discard)
	c.flags.StringVar(&c.db, "db", "", "the database: a SQLite `file` or a URL")
	c.flags.StringVar(&c.table, "table", "history", "the `name` of the history table")
	err := commands[args[0]](c)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(stdout, "%s\n\nFlags of %s:\n", usage, args[0])
		c.flags.SetOutput(stdout)
		c.flags.PrintDefaults()
		return 0
	case errors.As(err, new(usageError)):
		fmt.Fprintf(stderr, "history: %v; see \"history %s -h\"\n", err, args[0])
		return 2
	default:
		fmt.Fprintln(stderr, "history:", explain(err))
		return 1
	}
}

// parse reads the flags, which may stand among the operands, and returns those.
func (c *call) parse(required ...string) (operands []string, err error) {
	for args := c.args; len(args) > 0; {
		if err := c.flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			return nil, err
		} else if err != nil {
			return nil, usageError{err}
		}
		rest := c.flags.Args()
		if parsed := len(args) - len(rest); len(rest) == 0 || parsed > 0 && args[parsed-1] == "--" {
			operands = append(operands, rest...)
			break
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
	given := map[string]bool{}
	c.flags.Visit(func(f *flag.Flag) { given[f.Name] = f.Name != "db" || c.db != "" })
	for _, name := range append([]string{"db"}, required...) {
		if !given[name] {
			return nil, usagef("--%s is missing", name)
		}
	}
	return operands, nil
}

// timeFlag defines a flag whose default is the newest state.
func (c *call) timeFlag(name, usage string) *time.Time {
	at := zipper.Forever
	c.flags.Func(name, usage, func(text string) error {
		for _, layout := range []string{time.DateOnly, time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02T150405Z0700"} {
			var err error
			if at, err = time.Parse(layout, strings.ToUpper(text)); err == nil {
				return nil
			}
		}
		return errors.New("want a date such as 2024-12-31, or a time with its zone such as 2024-12-31T23:30:00Z")
	})
	return &at
}

// inFlags rewords the library's messages, which name the fields of its configuration.
var inFlags = strings.NewReplacer(
	"csvio: ", "", "sqlstore: ", "", "zipper: ", "",
	"set MaxDeleted to 1", "pass --max-deleted 1", "MaxDeleted", "--max-deleted", "PadShortRows", "--pad-short-rows",
	"SkipLines", "--skip-lines", "set Separator", "pass --separator", "Separator is", "--separator is", "Null is", "--null is",
	"Key and Ignore", "--key and --ignore", "in Ignore", "in --ignore", "Ignore has", "--ignore has",
)

// explain returns the cause of a failure and the way out.
func explain(err error) string {
	message := inFlags.Replace(err.Error())
	switch {
	case errors.Is(err, zipper.ErrDuplicateKey):
		message += "; remove one of the rows or, in a new history, give --key the columns that tell them apart"
	case errors.Is(err, csvio.ErrEncoding):
		message += "; name the file's encoding, as in --encoding windows-1252"
	case errors.Is(err, zipper.ErrNoSnapshot):
		message += `; "history snapshots" lists them`
	}
	return message
}
