package bloom

import (
	"io"

	"example.com/ashlar.git/bloom/internal/layout"
	"example.com/ashlar.git/internal/envelope"
)

var rotatingFormat = envelope.Format{Package: "bloom", Kind: envelope.RotatingBloom, Version: 1}

// MarshalBinary returns the stored bytes of all generations, which are the same on every platform.
func (r *Rotating[K]) MarshalBinary() ([]byte, error) { return r.AppendBinary(nil) }

// AppendBinary appends the filter's stored bytes to dst.
func (r *Rotating[K]) AppendBinary(dst []byte) ([]byte, error) {
	return rotatingFormat.Append(dst, r.encode)
}

// WriteTo writes the filter's stored bytes to w, without copying them first.
func (r *Rotating[K]) WriteTo(w io.Writer) (int64, error) { return rotatingFormat.Write(w, r.encode) }

// UnmarshalBinary is [Filter.UnmarshalBinary], and takes on the stored number of generations.
func (r *Rotating[K]) UnmarshalBinary(data []byte) error {
	return rotatingFormat.Unmarshal(data, r.decode)
}

// ReadFrom is UnmarshalBinary from a stream. It reads one filter and nothing past it.
func (r *Rotating[K]) ReadFrom(src io.Reader) (int64, error) {
	return rotatingFormat.Read(src, r.decode)
}

func (r *Rotating[K]) encode(e *envelope.Encoder) error {
	if len(r.generations) == 0 {
		return layout.ErrZero
	}
	layout.EncodeHasher(e, r.hasher.ID())
	r.config.Encode(e)
	e.Uint32(uint32(len(r.generations)))
	for i := range r.generations {
		e.Uint64(r.generations[i].renewed)
		r.generations[i].Encode(e)
	}
	return nil
}

func (r *Rotating[K]) decode(d *envelope.Decoder) (commit func(), err error) {
	var loaded Rotating[K]
	if loaded.hasher, err = layout.DecodeHasher(d, r.hasher, len(r.generations) > 0); err != nil {
		return nil, err
	}
	if loaded.config, err = layout.DecodeConfig(d); err != nil {
		return nil, err
	}
	generations := d.Uint32()
	each, err := generationConfig(loaded.config, int64(generations))
	if err != nil {
		return nil, envelope.Corrupt("%w", err)
	}
	for range generations {
		g := generation{renewed: d.Uint64()}
		if g.Stages, err = each.DecodeStages(d, false); err != nil {
			return nil, err
		}
		loaded.generations = append(loaded.generations, g)
	}
	return func() { *r = loaded }, nil
}
