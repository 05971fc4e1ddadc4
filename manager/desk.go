package manager

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/superserver/superserver/internal/oversee"
	"github.com/superserver/superserver/internal/store"
	"github.com/superserver/superserver/manager/internal/luavm"
	"github.com/superserver/superserver/manager/internal/zone"
)

// Edit changes a stored value for an operator. It accepts only what a script could have stored.
func (w overseen) Edit(ctx context.Context, e oversee.Edit) (none oversee.Edited, err error) {
	switch {
	case (e.UID == 0) == (e.Object == ""):
		return none, oversee.Refuse(oversee.BadRequest, "give a character's uid or a shared object's name, and not both")
	case len(e.Reason) > store.MaxEditNote || !utf8.ValidString(e.Reason) || strings.ContainsFunc(e.Reason, unicode.IsControl):
		return none, oversee.Refuse(oversee.BadRequest, "a reason is one line of at most %d bytes", store.MaxEditNote)
	case e.Object != "":
		err = zone.CheckObjectName(e.Object)
	}
	if err == nil && e.Value != "" {
		e.Value, err = asStored(e.Value)
	}
	if err != nil {
		return none, oversee.Refuse(oversee.BadRequest, "that cannot be stored: %v", err)
	}
	return w.Realm.Edit(ctx, e)
}

// asStored rewrites JSON as a script's :set would have written it.
func asStored(text string) (string, error) {
	vm := luavm.New(luavm.Config{})
	defer vm.Close()
	value, err := vm.Decode(text)
	if err != nil {
		return "", err
	}
	return vm.Encode(value, store.MaxValue)
}
