package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/superserver/superserver/internal/admin"
	"github.com/superserver/superserver/internal/text/printable"
)

// ownerFlags say what kind of name a value's owner is given by.
type ownerFlags struct {
	UID    bool `xor:"owner" help:"NAME is a character's uid."`
	Object bool `xor:"owner" help:"NAME is a shared object's."`
}

func (f ownerFlags) owner(ctx context.Context, server *admin.Client, name string) (uid uint64, object string, err error) {
	if f.Object {
		return 0, name, nil
	}
	uid, err = whom{name, f.UID}.uid(ctx, server)
	return uid, "", err
}

// editFlags are what set and add share.
type editFlags struct {
	Name string `arg:"" help:"The character's name."`
	Key  string `arg:"" help:"The private value's key."`
	ownerFlags
	Expect *string `placeholder:"JSON" help:"Change it only if this is its value now; null for none."`
	Reason string  `placeholder:"TEXT" help:"Why, for the record."`
}

func (f *editFlags) apply(ctx context.Context, server *admin.Client, e admin.Edit) (err error) {
	if f.Expect != nil {
		if e.Expect, err = typedJSON(*f.Expect); err != nil {
			return err
		}
	}
	if e.UID, e.Object, err = f.owner(ctx, server, f.Name); err != nil {
		return err
	}
	e.Key, e.Reason = f.Key, f.Reason
	edited, err := server.Edit(ctx, e)
	if err == nil {
		fmt.Println(printable.Text(fmt.Sprintf("%s was %s, and is now %s.", f.Key, shortJSON(edited.Was, wideCell), shortJSON(edited.Value, wideCell))))
	}
	return err
}

func typedJSON(text string) (json.RawMessage, error) {
	if !json.Valid([]byte(text)) {
		return nil, misuse(fmt.Sprintf(`%.40q is not JSON: write 12, true, null, '"some text"' or '{"a": 1}'`, text))
	}
	return json.RawMessage(text), nil
}

type adminSet struct {
	editFlags
	Value string `arg:"" help:"The new value, as JSON; null deletes the key. Put -- before a negative number."`
}

func (c *adminSet) Run(ctx context.Context, server *admin.Client) error {
	value, err := typedJSON(c.Value)
	if err != nil {
		return err
	}
	return c.apply(ctx, server, admin.Edit{Value: value})
}

type adminAdd struct {
	editFlags
	Amount float64 `arg:"" help:"What to add. Put -- before a negative number."`
}

func (c *adminAdd) Run(ctx context.Context, server *admin.Client) error {
	if math.IsNaN(c.Amount) || math.IsInf(c.Amount, 0) {
		return misuse("the amount must be a finite number")
	}
	return c.apply(ctx, server, admin.Edit{Add: &c.Amount})
}

type adminEdits struct {
	jsonFlag
	Name string `arg:"" optional:"" help:"List only this character's."`
	ownerFlags
	After uint64 `placeholder:"ID" help:"Go on from the page before."`
}

func (c *adminEdits) Run(ctx context.Context, server *admin.Client) (err error) {
	uid, object := uint64(0), ""
	if c.Name != "" {
		if uid, object, err = c.owner(ctx, server, c.Name); err != nil {
			return err
		}
	}
	list, err := server.Edits(ctx, uid, object, c.After)
	if err != nil {
		return err
	}
	rows := [][]any{{"ID", "AT", "OF", "KEY", "WAS", "BECAME", "FROM", "REASON"}}
	for _, e := range list.Edits {
		of := cmp.Or(e.Object, fmt.Sprint("uid ", e.UID))
		if e.UID == 0 && e.Object == "" {
			of = "a deletion"
		}
		rows = append(rows, []any{e.ID, e.At.Format(time.RFC3339), of, cmp.Or(e.Key, "-"), shortJSON(e.Was, narrowCell), shortJSON(e.Value, narrowCell), e.From, e.Reason})
	}
	return printPage(c.JSON, list, rows, list.Next)
}
