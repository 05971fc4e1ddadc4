#nullable enable
using System;
using System.Security.Cryptography;
using System.Threading;
using System.Threading.Tasks;

namespace SuperServer
{
    /// <summary>
    /// Lists and changes an account's characters, changes its password, or deletes it. The calls start no session, wait for a busy server as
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

        /// <summary>Deletes a character for good. It fails for the account's last character, and for one that is in the world.</summary>
        public static Task DeleteCharacterAsync(ClientConfig config, string name, CancellationToken cancellation = default)
        {
            return CallAsync(config, "characters/delete", cancellation, ("character", name));
        }

        /// <summary>
        /// Sets the account's password. The config must hold the old password or a guest's secret, which then stops working. Every token is revoked,
        /// and the account's session ends. It returns the name to log in with.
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
            // A selection screen comes before the first login, so its two requests may make the account.
            bool register = config.Registers && route is List or Create;
            // Only a list may give up early on a slow server. A change could still succeed there, and fail at the next.
            return await Task.Run(() => gate.CallAsync(route, request, register, route == List, timeout, cancellation), cancellation).ConfigureAwait(false);
        }
    }
}
