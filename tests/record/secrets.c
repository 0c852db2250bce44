#include "record/secrets.h"
#include "tests/support/support.h"

static const char *const masked[][2] = {
    {"make TOKEN=abc -j8", "make TOKEN=*** -j8"},
    {"GITHUB_TOKEN=abc make", "GITHUB_TOKEN=*** make"},
    {"make 'API_KEY=two words' all", "make 'API_KEY=***' all"},
    {"make PASSWORD='two words' all", "make PASSWORD=*** all"},
    {"make 'PASSWORD=it'\\''s mine' all", "make 'PASSWORD=***' all"},
    {"make SECRET:=abc", "make SECRET:=***"},
    {"PGPASSWORD=\"a b\" psql; ls", "PGPASSWORD=*** psql; ls"},
    {"sh -c 'make TOKEN=abc && ls'", "sh -c 'make TOKEN=*** && ls'"},
    {"sh -c 'make TOKEN='\\''a b'\\'' all'", "sh -c 'make TOKEN=*** all'"},
    {"cargo publish --token abc --dry-run", "cargo publish --token *** --dry-run"},
    {"tool --password=abc", "tool --password=***"},
    {"cmake -DKEY=abc -DDEPLOY_KEY=def .", "cmake -DKEY=*** -DDEPLOY_KEY=*** ."},
    {"mvn -Dsonar.token=abc", "mvn -Dsonar.token=***"},
    {"gradle -PsigningKey=abc", "gradle -PsigningKey=***"},
    {"git clone https://me:p@ss@example.org/a.git", "git clone https://me:***@example.org/a.git"},
    {"git clone https://0123456789abcdef01234567@example.org/a", "git clone https://***@example.org/a"},
    {"curl 'https://example.org/?a=1&access_token=abc&b=2'", "curl 'https://example.org/?a=1&access_token=***&b=2'"},
    {"curl -H 'Authorization: Bearer abc' x", "curl -H 'Authorization: Bearer ***' x"},
    {"curl -u me:abc x", "curl -u me:*** x"},
    {"x -u At\"Hho: Br a0bc\"", "x -u ***"},
    {"curl -u me\\:a\\ b x", "curl -u *** x"},
    {"deploy ghp_0123456789abcdefghijklmn now", "deploy *** now"},
};

static const char *const harmless[] = {
    "make -j8 CFLAGS='-O2 -g' V=1",
    "make MONKEY=1 KEYBOARD=us AUTHOR=me PATH=/bin TOKENIZER=fast BYPASS=1",
    "git clone ssh://git@example.org:22/a.git",
    "cargo test token key",
    "docker run -u 1000:1000 image",
    "tool --no-password --verbose",
    "make TOKEN=",
    "echo 'unclosed",
    "echo \\",
};

START_TEST(secrets_are_masked)
{
    for (size_t i = 0; i < LENGTH(masked); i++) {
        ck_assert_str_eq(mask_secrets(masked[i][0]), masked[i][1]);
        ck_assert_str_eq(mask_secrets(masked[i][1]), masked[i][1]);
    }
}

START_TEST(masking_again_changes_nothing)
{
    const char *once = mask_secrets("'-u '\\''-u \"'\\'' :\"\n:");
    ck_assert_str_eq(mask_secrets(once), once);
}

START_TEST(other_lines_stay)
{
    for (size_t i = 0; i < LENGTH(harmless); i++)
        ck_assert_str_eq(mask_secrets(harmless[i]), harmless[i]);
}

SUITE(secrets_are_masked, masking_again_changes_nothing, other_lines_stay)
