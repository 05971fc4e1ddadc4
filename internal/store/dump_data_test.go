package store

import "time"

// dumpedData is what one schema added to the dump of the schema before.
type dumpedData struct{ add, want func(fixture) }

// dataBySchema has an entry for each schema, from 1 on.
func dataBySchema() []dumpedData {
	return []dumpedData{
		{nil, fixture.wantSchemaOneData},
		{fixture.addSchemaTwoData, fixture.wantSchemaTwoData},
		{fixture.addSchemaThreeData, fixture.wantSchemaThreeData},
	}
}

// addDataAfter gives the restored dump of a schema the rows of all later ones.
func (f fixture) addDataAfter(version int) {
	if len(dataBySchema()) != schemaVersion {
		f.t.Fatalf("dataBySchema needs an entry for schema %d", schemaVersion)
	}
	for _, data := range dataBySchema()[version:] {
		data.add(f)
	}
}

func (f fixture) wantAllData() {
	for _, table := range dataTables() {
		if f.count(table) == 0 {
			f.t.Errorf("%s has no rows: add some in dump_data_test.go, and record the dump again", table)
		}
	}
	for _, data := range dataBySchema() {
		data.want(f)
	}
}

func (f fixture) wantSchemaOneData() {
	t := f.t
	z := f.zone("town")
	wantEqual(t, z, Zone{Name: "town", Epoch: 2, Commit: 2, Values: valuesOf("weather", `"rain"`)})
	wantEqual(t, f.character("ÁNA"), Character{ID: 1, Account: 1, Name: "Ána", Role: "admin", Epoch: 2, Location: Location{"town", 12.5, 8.1, 0, 1.5},
		Values: valuesOf("gold", "9007199254740992", "Gold", "1", "bag", `{"items":["🗡","it's"]}`)})
	f.commit(&z, Commit{Posts: []Post{{To: 1}}})
	wantEqual(t, f.posts(1), []Post{{1, 1, "gift", `{"gold":5}`, 2}, {ID: 3, To: 1}})

	ana, _, err := f.s.AccountByToken(f.ctx, [32]byte{1, 0xff})
	succeed(t, err)
	wantEqual(t, ana.PasswordHash, "a hash")
	bob, err := f.s.AccountByExternalID(f.ctx, "steam:7")
	succeed(t, err)
	wantEqual(t, bob.BanReason, "cheating")
	used := f.count("ss_characters") + f.count("ss_deleted") // the deleted are all erased
	wantEqual(t, f.character("new").ID, uint64(used)+1)
}

// firstSerial is the first epoch of a world's first start.
const firstSerial = 1<<40 + 1

func dumpedRuns() (crypt, house Instance) {
	return Instance{"crypt#1.2", firstSerial + 1, "crypt", "party:🐉", Closed}, Instance{"house#1.3", firstSerial + 2, "house", "uid:2", Running}
}

// addSchemaTwoData puts rows in the tables that schema 2 added to the dump of schema 1.
func (f fixture) addSchemaTwoData() {
	f.start()
	crypt, house := dumpedRuns()
	z, bob := f.zone("field"), f.character("bob")
	f.claim(firstSerial, "guild:🐉")
	f.commit(&z, Commit{
		Objects: changing("guild:🐉", firstSerial, "gold", "5", "Gold", `"it's"`), Instances: []Instance{crypt, house},
		Characters: []CharacterChange{{ID: bob.ID, Epoch: bob.Epoch, Location: Location{crypt.Zone, 1, 2, 0, 0}, Return: &Location{"field", 0.1, 8.5, 1, 90}}},
		Jobs:       []Job{{Name: "expire", Args: `{"lot":"🗡"}`, Due: 1}, {Name: "reset", Cron: "0 4 * * * Europe/Berlin", Due: 1893553200000}, {Name: "done"}},
		Receipts:   []Receipt{{"grant", "order-1", "a digest", `{"ok":true,"reply":"🗡"}`, 1e12}},
		Edits:      []Edit{{At: 1e12, Object: "guild:🐉", Key: "gold", Was: "4", Value: "5", Reason: "it's owed", From: "127.0.0.1:1"}},
	})
	f.commit(&z, Commit{JobRuns: []JobRun{{Job{ID: 1, Due: 1}, &Job{Due: 2, Failures: 3, Error: "boom"}}, {Job: Job{ID: 3}}}})
	z = f.instance(crypt, false)
	f.commit(&z, Commit{Values: valuesOf("slain", "true"), Stage: Closed})
	z = f.instance(house, true)
	f.commit(&z, Commit{Kept: z.Kept, Values: valuesOf("chair", `"oak"`)})
}

func (f fixture) wantSchemaTwoData() {
	t := f.t
	crypt, house := dumpedRuns()
	wantEqual(t, f.start(), Start{2, []Instance{crypt, house}, map[string]JobCount{"expire": {1, 1, "boom"}, "reset": {Stored: 1}}})
	wantEqual(t, f.list(Listing{Prefix: "guild:", Limit: 9}), changing("guild:🐉", 0, "gold", "5", "Gold", `"it's"`))
	wantEqual(t, f.instance(crypt, false).Values, valuesOf("slain", "true"))
	wantEqual(t, f.instance(house, true).Values, valuesOf("chair", `"oak"`))
	wantEqual(t, f.character("bob").Return, Location{"field", 0.1, 8.5, 1, 90})
	receipts, err := f.Receipts(f.ctx, "grant", "order-1")
	succeed(t, err)
	wantEqual(t, receipts, []Receipt{{"grant", "order-1", "a digest", `{"ok":true,"reply":"🗡"}`, 1e12}})
	edits, err := f.s.Edits(f.ctx, 0, "guild:🐉", 2, 1)
	succeed(t, err)
	wantEqual(t, edits, []Edit{{1, 1e12, 0, "guild:🐉", "gold", "4", "5", "it's owed", "127.0.0.1:1"}})
	z := f.zone("field")
	f.commit(&z, Commit{Jobs: []Job{{Name: "new"}}})
	f.wantJobs(Job{ID: 4, Name: "new"}, Job{1, "expire", `{"lot":"🗡"}`, "", 2, 3, "boom"}, Job{ID: 2, Name: "reset", Cron: "0 4 * * * Europe/Berlin", Due: 1893553200000})
}

// addSchemaThreeData adds a second character, a guest, and a character that is erased.
func (f fixture) addSchemaThreeData() {
	_, err := f.s.CreateCharacter(f.ctx, 1, NewCharacter{Name: "Brína", NameKey: "brína", Options: `{"class":"🧙"}`}, 2, nil)
	succeed(f.t, err)
	_, err = f.s.CreateAccount(f.ctx, Account{Name: "Cy", NameKey: "cy", GuestHash: "\x00\xff", Role: "player", Created: time.UnixMilli(1e12)})
	succeed(f.t, err)
	_, err = f.s.DeleteAccount(f.ctx, f.character("gone").Account, nil)
	succeed(f.t, err)
	f.eraseAll()
}

func (f fixture) wantSchemaThreeData() {
	t := f.t
	wantEqual(t, f.character("BRÍNA"), Character{ID: 3, Account: 1, Name: "Brína", Role: "admin", Epoch: 1, Values: valuesOf("$options", `{"class":"🧙"}`)})
	wantEqual(t, f.account("brína").Name, "Ána")
	guest, err := f.s.AccountByGuestHash(f.ctx, "\x00\xff")
	succeed(t, err)
	wantEqual(t, guest.Name, "Cy")
	gone, err := f.LoadCharacter(f.ctx, 5)
	succeed(t, err)
	wantEqual(t, gone, Character{ID: 5, Deleted: true})
}
