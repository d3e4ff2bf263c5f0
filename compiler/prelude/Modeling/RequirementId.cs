// The one member of the Protocol Test Framework that model programs call.
namespace Microsoft.Protocols.TestTools
{
    public static class RequirementId
    {
        public static string Make(string document, int number, string description) => document + "_R" + number;
    }
}
