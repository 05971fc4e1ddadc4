#nullable enable
using System;
using System.Security.Cryptography;
using System.Threading;
using System.Threading.Tasks;

namespace SuperServer
{
    /// <summary>
    /// What a game does to an account outside the world. The calls start no session, wait for a busy server as
    /// <see cref="Client.LoginAsync"/> does, and fail with a <see cref="ClientException"/>.
    /// After <see cref="ErrorKind.Unreachable"/>, a change may or may not have been made.
    /// </summary>
    public static class Accounts
    {
        const string List = "characters/list", Create = "characters/create";

        /// <summary>Returns a secret for <see cref="ClientConfig.Guest"/>. Store it on the device before the first login, and keep it as secret as a password.</summary>
        public static string NewGuestSecret()
        {
            byte[] bits = new byte[18];
            using (var random = RandomNumberGenerator.Create()) random.GetBytes(bits);
            return Convert.ToBase64String(bits);
        }

        /// <summary>Returns the account that the config logs in to.</summary>
        public static async Task<Account> ListCharactersAsync(ClientConfig config, CancellationToken cancellation = default)
        {
            return new Account(await CallAsync(config, List, cancellation).ConfigureAwait(false));
        }

        /// <summary>Adds a character to the account. The options are an object of up to 4 KiB, which the world's scripts get as the value $options.</summary>
        public static async Task<Character> CreateCharacterAsync(ClientConfig config, string name, Json options = default, CancellationToken cancellation = default)
        {
            return new Character(await CallAsync(config, Create, cancellation, ("character", name), ("options", options)).ConfigureAwait(false), "name");
        }

        /// <summary>Deletes a character for good. It must be neither the last nor in the world.</summary>
        public static Task DeleteCharacterAsync(ClientConfig config, string name, CancellationToken cancellation = default)
        {
            return CallAsync(config, "characters/delete", cancellation, ("character", name));
        }

        /// <summary>
        /// Needs the config to have the old password or a guest's secret, which then works no more.
        /// It revokes every token and ends the session. It returns the name to log in with.
        /// </summary>
        public static async Task<string> ChangePasswordAsync(ClientConfig config, string password, CancellationToken cancellation = default)
        {
            return (await CallAsync(config, "password", cancellation, ("new_password", password)).ConfigureAwait(false))["name"].AsString();
        }

        /// <summary>Deletes the account and its characters for good. It needs the config to have the password or a guest's secret.</summary>
        public static Task DeleteAccountAsync(ClientConfig config, CancellationToken cancellation = default) => CallAsync(config, "account/delete", cancellation);

        static async Task<Json> CallAsync(ClientConfig config, string route, CancellationToken cancellation, params (string, Json)[] fields)
        {
            config.Check();
            (var gate, Json request, double timeout) = (new Gate(config), config.Request(fields), config.Timeout.TotalSeconds);
            // Registering is for a selection screen, which comes before the first login.
            bool register = config.Registers && route is List or Create;
            // A server that is only slow would make the change, and the next one refuse it. So only a list is hurried.
            return await Task.Run(() => gate.CallAsync(route, request, register, route == List, timeout, cancellation), cancellation).ConfigureAwait(false);
        }
    }
}
