package bitmap

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestJSON(t *testing.T) {
	type document struct {
		Rows  Dense
		Bytes Sparse[uint8]
		IDs   *Sparse[int64]
	}
	const text = `{"Rows":[],"Bytes":[0,255],"IDs":[-9223372036854775808,9223372036854775807]}`
	var doc document
	require.NoError(t, json.Unmarshal([]byte(text), &doc))
	again, err := json.Marshal(doc)
	require.NoError(t, err)
	require.Equal(t, text, string(again))

	doc.Rows.Add(3)
	for _, bad := range []string{`[1,-1]`, `[4294967296]`, `[1.5]`, `[1,null]`, `"AQI="`, `["1"]`, `{}`, `[1`} {
		require.Error(t, doc.Rows.UnmarshalJSON([]byte(bad)), bad)
		require.Error(t, doc.Bytes.UnmarshalJSON([]byte(bad)), bad)
	}
	require.ErrorIs(t, doc.Bytes.UnmarshalJSON([]byte(`[256]`)), ErrOutOfRange)
	require.NoError(t, doc.Rows.UnmarshalJSON([]byte(`null`)))
	require.Equal(t, "{3} {0,255}", fmt.Sprint(&doc.Rows, &doc.Bytes))
	require.NoError(t, doc.Rows.UnmarshalJSON([]byte(` [9, 2, 9] `)))
	require.Equal(t, "{2,9}", doc.Rows.String())
}

func TestJSONNumbersPast64BitsAreOutOfRange(t *testing.T) {
	var signed Sparse[int64]
	var unsigned Sparse[uint64]
	for _, number := range []string{"9223372036854775808", "-9223372036854775809"} {
		err := signed.UnmarshalJSON([]byte("[" + number + "]"))
		require.ErrorIs(t, err, ErrOutOfRange)
		require.ErrorContains(t, err, number)
	}
	for _, text := range []string{`[18446744073709551616]`, `[-1]`} {
		require.ErrorIs(t, unsigned.UnmarshalJSON([]byte(text)), ErrOutOfRange, text)
	}
	require.NotErrorIs(t, signed.UnmarshalJSON([]byte(`[1.5]`)), ErrOutOfRange)
	require.NoError(t, unsigned.UnmarshalJSON([]byte(`[-0]`)))
}
