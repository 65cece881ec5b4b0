// Package zipper keeps every version of every row, with the period in which it
// held: a zipper table, or slowly changing dimension of type 2.
package zipper
