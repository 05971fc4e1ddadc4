package admin

import (
	"context"
	"encoding/json"
	"net/url"
	"strconv"

	"github.com/superserver/superserver/internal/accounts"
	"github.com/superserver/superserver/internal/store"
)

// Ban bans an account.
func (c *Client) Ban(ctx context.Context, b Ban) error {
	return c.call(ctx, callTimeout, accountsPath+"ban", b, &struct{}{})
}

// Unban lifts an account's ban.
func (c *Client) Unban(ctx context.Context, who Who) error {
	return c.call(ctx, callTimeout, accountsPath+"unban", who, &struct{}{})
}

// Rename renames an account, a character, or both.
func (c *Client) Rename(ctx context.Context, r Rename) (done accounts.Renamed, err error) {
	err = c.call(ctx, callTimeout, accountsPath+"rename", r, &done)
	return done, err
}

// Export returns all that is stored about an account.
func (c *Client) Export(ctx context.Context, who Who) (export json.RawMessage, err error) {
	query := url.Values{"name": {who.Name}, "uid": {strconv.FormatUint(who.UID, 10)}}
	err = c.call(ctx, store.ExportTimeout+callTimeout, accountsPath+"export?"+query.Encode(), nil, &export)
	return export, err
}

// Delete deletes an account or a character.
func (c *Client) Delete(ctx context.Context, d Delete) (done accounts.Deleted, err error) {
	err = c.call(ctx, callTimeout, accountsPath+"delete", d, &done)
	return done, err
}
