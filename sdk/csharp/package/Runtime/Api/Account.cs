#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace SuperServer
{
    /// <summary>An account and its characters, as a character selection screen needs them, from <see cref="Accounts.ListCharactersAsync"/>.</summary>
    public sealed class Account
    {
        internal Account(Json answer)
        {
            (Name, IsGuest, MaxCharacters) = (answer["name"].AsString(), answer["guest"].AsBool(), (int)answer["max_characters"].AsNumber());
            Characters = answer["characters"].Items.Select(listed => new Character(listed, "name")).ToArray();
        }

        public string Name { get; }
        /// <summary>It has no password yet.</summary>
        public bool IsGuest { get; }
        public int MaxCharacters { get; }
        /// <summary>Oldest first.</summary>
        public IReadOnlyList<Character> Characters { get; }
    }

    /// <summary>One of an account's characters. Only <see cref="Accounts.ListCharactersAsync"/> gives more than the Uid and the Name.</summary>
    public sealed class Character
    {
        internal Character(Json fields, string nameField)
        {
            (Uid, Name, Zone, Summary) = ((ulong)fields["uid"].AsNumber(), fields[nameField].AsString(), fields["zone"].AsString(), fields["summary"]);
            if (DateTimeOffset.TryParse(fields["last_played"].AsString(), CultureInfo.InvariantCulture, DateTimeStyles.None, out DateTimeOffset played)) LastPlayed = played;
        }

        public ulong Uid { get; }
        public string Name { get; }
        /// <summary>The name of the map that it was last in, or empty.</summary>
        public string Zone { get; }
        /// <summary>Null if it has never played.</summary>
        public DateTimeOffset? LastPlayed { get; }
        /// <summary>What the world's scripts stored as $summary.</summary>
        public Json Summary { get; }
    }
}
