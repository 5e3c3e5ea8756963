package model

import "errors"

var ErrNotFound = errors.New("artifact not found")
var ErrPinned = errors.New("artifact is pinned")

type Artifact struct {
	Project string
	Name    string
	Digest  string
	Size    int64
	Created int64
	Pinned  bool
}
