package demo

// bid is what a bot pays for any one thing.
const bid = 5

// tradeView is what a bot reads of the sample world's "trade" notice.
type tradeView struct {
	State      string
	Version    int
	Give, Get  map[string]int
	AcceptedBy string `json:"accepted_by"`
}

// move bids for what is on offer, and accepts once the other has. It may be no event.
func (v *tradeView) move(name string, gold int) (event string, args map[string]any) {
	price := 0
	for item, count := range v.Get {
		if item != "gold" {
			price += bid * count
		}
	}
	switch price = min(price, gold); {
	case v.State != "open":
	case v.Give["gold"] != price:
		return "trade_offer", map[string]any{"item": "gold", "count": price}
	case v.AcceptedBy != "" && v.AcceptedBy != name:
		return "trade_accept", map[string]any{"version": v.Version}
	}
	return "", nil
}
