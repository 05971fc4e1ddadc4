#nullable enable
using System;
using System.Globalization;
using System.Linq;

namespace SuperServer
{
    /// <summary>What went wrong. Later versions may add kinds.</summary>
    public enum ErrorKind
    {
        /// <summary>The <see cref="ClientConfig"/> cannot be used.</summary>
        BadConfig,
        /// <summary>No account has that name and password.</summary>
        WrongPassword,
        /// <summary>The token is unknown, expired or revoked.</summary>
        BadToken,
        /// <summary>Another account or character has that name.</summary>
        NameTaken,
        /// <summary>The name breaks the server's rule.</summary>
        BadName,
        /// <summary>The new password breaks the server's rule.</summary>
        BadPassword,
        /// <summary>There is no such account, and the server makes no new ones.</summary>
        RegistrationClosed,
        /// <summary>The account is banned. The message has the operator's reason.</summary>
        Banned,
        /// <summary>The server stayed full for the whole timeout.</summary>
        Full,
        /// <summary>The server stayed busy for the whole timeout.</summary>
        Busy,
        /// <summary>What answered is another version, or no SuperServer.</summary>
        WrongProtocol,
        /// <summary>The certificate is from an unknown authority, out of date or for another host.</summary>
        Untrusted,
        /// <summary>Nothing answered in time.</summary>
        Unreachable,
        /// <summary>The server found the request malformed or too large. The message says how.</summary>
        BadRequest,
        /// <summary>The client has closed for good. The message says why.</summary>
        Closed,
        /// <summary>The player has not entered yet, or the client is between sessions.</summary>
        NotInWorld,
        /// <summary>1,024 events, or 256 KiB of them, await the server.</summary>
        BackedUp,
        /// <summary>A field is empty, too long or out of range. The message names it.</summary>
        BadEvent,
        /// <summary>A walk ended short of its goal.</summary>
        Stopped,
        /// <summary>The secret is no guest's, and the server makes no new guests.</summary>
        NoGuests,
        /// <summary>The account has no character of that name.</summary>
        NoCharacter,
        /// <summary>The account already has <see cref="Account.MaxCharacters"/> characters.</summary>
        TooManyCharacters,
        /// <summary>An account's last character cannot be deleted.</summary>
        LastCharacter,
        /// <summary>The character to delete is being played.</summary>
        InWorld,
        /// <summary>A token can neither change the password nor delete the account.</summary>
        NeedsPassword,
    }

    /// <summary>A failure whose message is one line that a game can show.</summary>
    public sealed class ClientException : Exception
    {
        internal ClientException(ErrorKind kind, string detail = "", Exception? cause = null) : base(Describe(kind, OneLine(detail)), cause)
        {
            Kind = kind;
        }

        public ErrorKind Kind { get; }

        /// <summary>The seconds after which the server said to try again, or 0.</summary>
        internal double RetryAfter { get; set; }
        /// <summary>The server was given up on for being slow.</summary>
        internal bool Slow { get; set; }
        /// <summary>The answer came from something other than the login, such as a proxy, so it is never final.</summary>
        internal bool FromStranger { get; private set; }
        /// <summary>The final Closed that this refusal causes when logging in again, or null if the client should retry.</summary>
        internal Closed? Ending { get; set; }

        internal static ClientException Stranger(string detail) => new ClientException(ErrorKind.WrongProtocol, detail) { FromStranger = true };

        /// <summary>Makes untrusted text safe to show in one line.</summary>
        static string OneLine(string text)
        {
            int length = text.Length <= Limits.ErrorDetail ? text.Length : Limits.ErrorDetail - (char.IsLowSurrogate(text[Limits.ErrorDetail]) ? 1 : 0);
            return new string(text.Take(length).Select(c => char.GetUnicodeCategory(c) switch
            {
                UnicodeCategory.Control or UnicodeCategory.Format or UnicodeCategory.LineSeparator or UnicodeCategory.ParagraphSeparator => ' ',
                _ => c,
            }).ToArray());
        }

        static string Describe(ErrorKind kind, string detail)
        {
            string words = kind switch
            {
                ErrorKind.WrongPassword => "wrong name or password: check both, or register first",
                ErrorKind.BadToken => "the saved login is no longer valid: log in with the password",
                ErrorKind.NameTaken => "that name is taken: choose another, or check the password if it is yours",
                ErrorKind.BadName => "that name is not allowed",
                ErrorKind.BadPassword => "that password is not allowed",
                ErrorKind.RegistrationClosed => "this server takes no new accounts: ask its operator for one, or check the name and password",
                ErrorKind.Banned => "this account is banned: ask the server's operator",
                ErrorKind.Full => "the server is full: try again later",
                ErrorKind.Busy => "the server is busy, or has seen too many attempts: try again shortly",
                ErrorKind.WrongProtocol => "the server speaks another protocol: check its address and port, or update the game",
                ErrorKind.Untrusted => "the server's certificate is not trusted",
                ErrorKind.Unreachable => "cannot reach the server: check its address, and that it is running",
                ErrorKind.BadRequest => "the server refused the request",
                ErrorKind.Closed => "the client is closed",
                ErrorKind.NotInWorld => "the player is not in the world just now: wait for the next welcome",
                ErrorKind.BackedUp => "too many events await the server: wait for verdicts",
                ErrorKind.Stopped => "the walk ended short",
                ErrorKind.NoGuests => "this server takes no new guests: register with a name and a password",
                ErrorKind.NoCharacter => "the account has no character of that name",
                ErrorKind.TooManyCharacters => "the account has as many characters as the server allows",
                ErrorKind.LastCharacter => "an account's last character cannot be deleted",
                ErrorKind.InWorld => "that character is in the world: log it off first",
                ErrorKind.NeedsPassword => "a saved login is not enough for that: give the password",
                _ => "",
            };
            return words.Length == 0 || detail.Length == 0 ? words + detail : $"{words} ({detail})";
        }
    }
}
