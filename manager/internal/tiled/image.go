package tiled

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

// maxLinks ends a loop of symbolic links.
const maxLinks = 16

var errOutside = errors.New("it is outside the world; keep it inside the world's folder")

// imageOf reads the image of a tileset or a tile, and returns its URL, or "" if it has none.
func (a *artReader) imageOf(e *element) string {
	source := e.attrs["image"]
	if image := e.child("image"); image != nil {
		e, source = image, image.attrs["source"]
	}
	if source == "" || a.err != nil {
		return ""
	}
	name, inside := resolve(e.file, source)
	if !inside {
		a.fail(e, "image %q cannot be used: %v", source, errOutside)
		return ""
	}
	if a.urls[name] == "" {
		data, kind, err := readImage(a.files, name)
		if err != nil {
			a.fail(e, "image %q cannot be used: %v", source, err)
			return ""
		}
		a.spendBytes(e, len(data))
		// A name made from the content tells nothing of the world's folder, and a browser can keep it for good.
		hash := sha256.Sum256(data)
		file := fmt.Sprintf("%x.%s", hash[:16], kind)
		a.art.Images[file], a.urls[name] = data, "./"+url.PathEscape(path.Base(a.root.file))+"/"+file
	}
	return a.urls[name]
}

// readImage goes by a file's content, and takes only kinds that can hold no script.
func readImage(files fs.FS, name string) (data []byte, kind string, err error) {
	f, err := files.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "", errors.New("there is no such file; put it in the world's folder")
	} else if err != nil {
		return nil, "", err
	}
	defer f.Close()
	if data, err = io.ReadAll(io.LimitReader(f, maxArtBytes+1)); err != nil {
		return nil, "", err
	}
	kind = strings.TrimPrefix(http.DetectContentType(data), "image/")
	if !slices.Contains([]string{"png", "jpeg", "gif", "webp", "bmp"}, kind) {
		return nil, "", errors.New("it is not a PNG, JPEG, GIF, WebP or BMP; save it as one of those")
	}
	return data, kind, nil
}

// confined opens only ordinary files, and follows no symbolic link out of the world.
type confined struct{ files fs.FS }

func (c confined) Open(name string) (fs.File, error) {
	at, rest := ".", name
	for links := 0; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		at = path.Join(at, part)
		target, err := fs.ReadLink(c.files, at)
		if err != nil { // it is no link
			continue
		}
		target, inside := resolve(at, target)
		if links++; !inside || links > maxLinks {
			return nil, errOutside
		}
		at, rest = ".", path.Join(target, rest)
	}
	if info, err := fs.Stat(c.files, at); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not an ordinary file")
	}
	return c.files.Open(at)
}
