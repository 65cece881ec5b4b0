package zipper

import (
	"encoding/binary"
	"strconv"
)

// A Cell is the content of one column of a [Record]: text, or NULL.
type Cell struct {
	Text string // ignored if Null
	Null bool
}

// String returns the text in quotes, or NULL.
func (c Cell) String() string {
	if c.Null {
		return "NULL"
	}
	return strconv.Quote(c.Text)
}

// packed is a list of cells in one allocation. Each is a varint, 0 for NULL and
// otherwise the text's length plus one, and then the text. NULLs at the end are
// left off, so equal lists are equal strings.
type packed string

func pack(cells []Cell) packed {
	buf, end := make([]byte, 0, 512), 0
	for _, cell := range cells {
		if cell.Null {
			buf = append(buf, 0)
			continue
		}
		buf = append(binary.AppendUvarint(buf, uint64(len(cell.Text))+1), cell.Text...)
		end = len(buf)
	}
	return packed(buf[:end])
}

// next removes and returns the first cell. Past the end, every cell is NULL.
func (p *packed) next() Cell {
	if *p == "" {
		return Cell{Null: true}
	}
	size, width := uint64((*p)[0]), 1
	if size >= 0x80 {
		size, width = binary.Uvarint([]byte((*p)[:min(len(*p), binary.MaxVarintLen64)]))
	}
	if *p = (*p)[width:]; size == 0 {
		return Cell{Null: true}
	}
	text := (*p)[:size-1]
	*p = (*p)[size-1:]
	return Cell{Text: string(text)}
}
