#nullable enable
using System;

namespace SuperServer
{
    /// <summary>Turns the server's codes into the client's words.</summary>
    static class Refusals
    {
        public static Closed Logoff => Ending(1);

        public static Closed Ending(int code, string detail = "")
        {
            string reason = code switch
            {
                1 => "logoff",
                2 => "replaced",
                3 => "kicked",
                4 => "banned",
                5 => "protocol_error",
                128 => "timeout",
                129 => "restart",
                130 => "overloaded",
                _ => $"reason {code}",
            };
            return new Closed(reason, code < 128, detail);
        }

        public static Closed ProtocolError(string detail) => Ending(5, detail);

        public static Closed Timeout => Ending(128);

        public static ClientException WrongProtocol(string detail) => new ClientException(ErrorKind.WrongProtocol, detail) { Ending = ProtocolError(detail) };

        /// <summary>Reads the refusal of a login, or of a request about an account.</summary>
        public static ClientException Of(Json refusal, double retryAfter)
        {
            string message = refusal["message"].AsString(), reason = refusal["reason"].AsString();
            double wait = Wait(retryAfter);
            var badToken = new Closed("bad_token", true);
            return refusal["error"].AsString() switch
            {
                "wrong_credentials" => new ClientException(ErrorKind.WrongPassword) { Ending = badToken },
                "bad_token" => new ClientException(ErrorKind.BadToken) { Ending = badToken },
                "name_taken" => new ClientException(ErrorKind.NameTaken),
                "registration_closed" => new ClientException(ErrorKind.RegistrationClosed),
                "no_guests" => new ClientException(ErrorKind.NoGuests),
                "no_character" => new ClientException(ErrorKind.NoCharacter),
                "too_many_characters" => new ClientException(ErrorKind.TooManyCharacters),
                "last_character" => new ClientException(ErrorKind.LastCharacter),
                "in_world" => new ClientException(ErrorKind.InWorld),
                "needs_password" => new ClientException(ErrorKind.NeedsPassword),
                "full" => new ClientException(ErrorKind.Full) { RetryAfter = wait },
                "busy" or "too_many_attempts" => new ClientException(ErrorKind.Busy) { RetryAfter = wait },
                "banned" => new ClientException(ErrorKind.Banned, reason) { Ending = new Closed("banned", true, reason) },
                "kicked" => new ClientException(ErrorKind.Closed, message) { Ending = new Closed("kicked", true, reason) },
                "replaced" => new ClientException(ErrorKind.Closed, message) { Ending = new Closed("replaced", true) },
                "bad_name" => new ClientException(ErrorKind.BadName, message),
                "bad_password" => new ClientException(ErrorKind.BadPassword, message),
                "wrong_protocol" => WrongProtocol(message),
                "bad_request" or "too_large" => new ClientException(ErrorKind.BadRequest, message),
                _ => new ClientException(ErrorKind.WrongProtocol, "it refused the request: " + message),
            };
        }

        /// <summary>Explains an HTTP answer that is not the login's, such as a proxy's while the server behind it is away.</summary>
        public static ClientException OfStatus(HttpAnswer answer, string advice)
        {
            (int status, double retryAfter) = (answer.Status, answer.RetryAfter);
            if (status == 429) return new ClientException(ErrorKind.Busy) { RetryAfter = Wait(retryAfter) };
            if (status >= 500) return new ClientException(ErrorKind.Unreachable, $"HTTP status {status}") { RetryAfter = status == 503 ? Wait(retryAfter) : 0 };
            return ClientException.Stranger($"HTTP status {status}{advice}");
        }

        /// <summary>Says why a client has closed for good.</summary>
        public static ClientException Out(Closed closed)
        {
            string cause = closed.Reason switch
            {
                "logoff" => "the player logged off",
                "replaced" => "the account logged in elsewhere",
                "kicked" => "the player was kicked",
                "banned" => new ClientException(ErrorKind.Banned).Message,
                "protocol_error" => new ClientException(ErrorKind.WrongProtocol).Message,
                "bad_token" => new ClientException(ErrorKind.BadToken).Message,
                _ => closed.Reason,
            };
            return new ClientException(ErrorKind.Closed, closed.Detail.Length == 0 ? cause : $"{cause}: {closed.Detail}");
        }

        static double Wait(double asked) => Math.Clamp(asked, 1, Limits.RetryAfter);
    }
}
