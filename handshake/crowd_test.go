package handshake_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/superserver/superserver/internal/accounts"
	"github.com/superserver/superserver/internal/protocol/login"
	"github.com/superserver/superserver/internal/store"
)

// BenchmarkCrowd logs 2,000 players in at once over TLS on loopback, with their
// passwords and then with their tokens. It takes minutes; use -benchtime 1x.
func BenchmarkCrowd(b *testing.B) {
	dir := b.TempDir()
	db := must(store.Open(b.Context(), store.Config{Dir: dir}))
	defer db.Close()
	hash := must(accounts.New(accounts.Config{Store: db}).Add(b.Context(), "Ana", "correct horse", "")).PasswordHash
	players := make([]login.Request, 2000)
	for i := range players {
		name := fmt.Sprint("bot", i)
		must(db.CreateAccount(b.Context(), store.Account{Name: name, NameKey: name, PasswordHash: hash}))
		players[i] = login.Request{Name: name, Password: "correct horse"}
	}
	url, client, stop := serve(dir)
	defer stop()

	for b.Loop() {
		for _, with := range []string{"password", "token"} {
			var retries atomic.Int64
			var wg sync.WaitGroup
			began := time.Now()
			for i := range players {
				wg.Go(func() {
					body := login.Request{Name: players[i].Name, Password: players[i].Password}
					if with == "token" {
						body = login.Request{Token: players[i].Token}
					}
					own := &http.Client{Transport: client.Transport.(*http.Transport).Clone()}
					defer own.CloseIdleConnections()
					token, n, err := retryLogin(own, url, body)
					if err != nil {
						b.Error(err)
					}
					players[i].Token = token
					retries.Add(n)
				})
			}
			wg.Wait()
			b.ReportMetric(time.Since(began).Seconds(), with+"-s")
			b.ReportMetric(float64(retries.Load()), with+"-retries")
		}
	}
}

// retryLogin logs in, and tries again for as long as it is told when to.
func retryLogin(client *http.Client, url string, body login.Request) (token string, retries int64, err error) {
	for ; ; retries++ {
		response, err := client.Post(url+login.LoginPath, "application/json", bytes.NewReader(must(json.Marshal(body))))
		if err != nil {
			return "", retries, err
		}
		var reply login.Reply
		err = json.NewDecoder(response.Body).Decode(&reply)
		response.Body.Close()
		if response.StatusCode == http.StatusOK {
			return reply.Token, retries, err
		}
		seconds, err := strconv.Atoi(response.Header.Get("Retry-After"))
		if err != nil {
			return "", retries, fmt.Errorf("%s without Retry-After", response.Status)
		}
		time.Sleep(time.Duration(seconds) * time.Second)
	}
}
