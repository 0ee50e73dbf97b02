// Configs as people type them.
#include <fstream>
#include <locale>

#include "base/text.hpp"
#include "config/describe.hpp"
#include "config/support.hpp"
#include "store/files.hpp"

namespace beadwork::config {
namespace {

constexpr const char* clean = R"([system]
particles = 2
mass = 1, 2.5
beta = 8
external = 0.5*x^2
pair = g*exp(-r^2)
[parameters]
g = -2
[path]
slices = 1000
action = fourth-order
)";

TEST_CASE("messy files give the clean file's config") {
  const Config expected = from_text(clean);
  for (const auto& [from, to] : Changes{{"[system]", "\xef\xbb\xbf[system]"},
                                        {"\n", "\r\n"},
                                        {"\n", "\r"},
                                        {" ", "\t"},
                                        {" ", "\u00a0"},
                                        {" = ", "="},
                                        {"\n", "  \n\n  "},
                                        {"\n", "\n; a comment = 1\n# [another]\n"},
                                        {"\n", " ; a comment\n"},
                                        {"\n", "# it's a comment\n"},
                                        {"\n", " # in Latin-1: \xc5\n"},
                                        {"8\n", "8; the inverse temperature\n"},
                                        {"[system]", "[ SYSTEM ]"},
                                        {"beta", "Beta"},
                                        {"g = ", "G = "},
                                        {"fourth-order", "Fourth_Order"},
                                        {"0.5*x^2", "\"0.5*x^2\" # in quotes"},
                                        {"0.5*x^2", "'0.5*x^2'"},
                                        {"0.5*x^2", "“0.5*x^2”"},
                                        {"0.5*x^2", "0.5* \\ # continued\n  x^2"},
                                        {"1000", "1e3"},
                                        {"1000", "10^3"},
                                        {"1000", "-500*g"},
                                        {"^", "**"},
                                        {"-", "\u2212"},
                                        {"1, 2.5", "1,2.5,"},
                                        {"beta = 8", "temperature = 1/8"},
                                        {"slices = 1000", "time_step = 0.008"},
                                        {"pair = ", "[run]\n[system]\npair = "}}) {
    const std::string text = replace_all(clean, from, to);
    INFO(text);
    CHECK_FALSE(differing_physics(from_text(text), expected));
  }
}

TEST_CASE("times may be typed as job schedulers have them") {
  for (const auto& [text, seconds] : std::map<std::string, double>{{"90s", 90},
                                                                   {"90", 90},
                                                                   {"15m", 900},
                                                                   {"1.5 H", 5400},
                                                                   {"1h30m", 5400},
                                                                   {"2 days", 172800},
                                                                   {"1e3s", 1000},
                                                                   {"500ms", 0.5},
                                                                   {"60*60", 3600},
                                                                   {"12:00:00", 43200},
                                                                   {"100:00:01", 360001},
                                                                   {"2-01:02:03", 176523},
                                                                   {"1-00:30", 88200}}) {
    CHECK(with("[run]\ntime = " + text).run.seconds == seconds);
  }
}

TEST_CASE("a locale with a decimal comma changes nothing") {
  struct Comma : std::numpunct<char> {
    [[nodiscard]] char do_decimal_point() const override { return ','; }
  };
  const std::string expected = describe(from_text(clean));
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Comma));
  const std::string described = describe(from_text(clean));
  std::locale::global(before);
  CHECK(described == expected);
}

TEST_CASE("an override replaces its key and that key's alternative") {
  Source source = parse(replace_all(clean, "g = ", "G = "), "a.ini");
  for (const char* text :
       {"system.temperature=4", "--PATH.time_step=1/8", "parameters.g='3'", "run.seed=7"}) {
    override_setting(source, text);
  }
  const Config config = resolve(source);
  CHECK(config.system.beta == 0.25);
  CHECK(config.path.slices == 2);
  CHECK(pair_at(config, 0) == 3);
  CHECK(origin(config, "system.beta") == "--system.temperature");
  CHECK(origin(config, "system.mass") == "a.ini:3");
  CHECK(origin(config, "system.box") == "a.ini");
  check_refused([&] { override_setting(source, "system.bta=1"); }, "--system.bta", "\"beta\"");
  check_refused([&] { override_setting(source, "system.beta"); }, "--system.beta", "=VALUE");
  check_refused([&] { override_setting(source, "beta=1"); }, "--beta", "[system]");
}

TEST_CASE("settings survive writing and reading") {
  const Source source = parse(std::string(clean) +
                                  "[tables]\nv = \"my #1; table.dat\"\nw = run#3.dat # note\n"
                                  "[species.He]\nCount = 2\nQ = 1\n[pairs]\nHe - He = r\n",
                              "a.ini");
  const Source again = parse(to_ini(source), "b.ini");
  REQUIRE(again.settings.size() == source.settings.size());
  for (std::size_t i = 0; i < source.settings.size(); ++i) {
    CHECK(again.settings[i].key == source.settings[i].key);
    CHECK(again.settings[i].value == source.settings[i].value);
  }
  CHECK(source.settings.at(8).value == "my #1; table.dat");
  CHECK(source.settings.at(9).value == "run#3.dat");
  CHECK(source.settings.at(10).key == "species.He.count");
  CHECK(source.settings.at(11).key == "species.He.Q");
  CHECK(source.settings.at(12).key == "pairs.He-He");
}

TEST_CASE("files are found beside the config, with spaces and accents in their paths") {
  const samples::Folder folder;
  const auto file = folder / "mon système.ini";
  std::ofstream(file) << "[system]\nbeta = 1\nexternal = v(x)\n[tables]\nv = té st.dat\n";
  check_refused([&] { load(file); }, file.string() + ":5", "té st.dat: cannot read it");
  std::ofstream(folder / "té st.dat") << "0 0\n1 1\n2 4\n3 9\n";
  const Config config = resolve(load(file, {"system.beta=2"}));
  CHECK(value_at(config, config.system.species[0].external, {{"x", 1.5}}) == doctest::Approx(2.25));
  CHECK(config.system.beta == 2);

  check_refused([&] { load(folder / "absent.ini"); }, (folder / "absent.ini").string(),
                "No such file");
  check_refused([&] { load(folder / ""); }, (folder / "").string(), "directory");
  std::ofstream(file) << std::string(1'000'001, '#');
  check_refused([&] { load(file); }, file.string(), "limit of 1000000 bytes");
}

}  // namespace
}  // namespace beadwork::config
