package model

import "errors"

var ErrNotFound = errors.New("artifact not found")

type Artifact struct {
	Project string
	Name    string
	Digest  string
	Size    int64
	Created int64
}
