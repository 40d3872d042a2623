# Lets md-gate judge with Liquid and kramdown, as Jekyll runs them on a page. Copy this file beside
# your md-gate.toml, run `gem install jekyll`, and add:
#
#   [[reader]]
#   name = "kramdown"
#   run = ["ruby", "kramdown.rb"]
#   mode = "lines"
#   replace = true
#
# It reads the _config.yml of that folder, if there is one.
require "jekyll"
require "json"

# These only decorate the page, and would count as changes to a value.
UNDECORATED = {
  "auto_ids" => false,
  "smart_quotes" => "apos,apos,quot,quot",
  "syntax_highlighter_opts" => { "disable" => true },
  "typographic_symbols" => {
    "hellip" => "...", "mdash" => "---", "ndash" => "--",
    "laquo" => "<<", "raquo" => ">>", "laquo_space" => "<< ", "raquo_space" => " >>"
  }
}.freeze

SITE = Jekyll::Site.new(Jekyll.configuration("quiet" => true, "disable_disk_cache" => true, "kramdown" => UNDECORATED))
KRAMDOWN = SITE.find_converter_instance(Jekyll::Converters::Markdown)

def answer(text)
  template = Liquid::Template.parse(text.sub(Jekyll::Document::YAML_FRONT_MATTER_REGEXP, ""))
  { html: KRAMDOWN.convert(template.render!(SITE.site_payload, registers: { site: SITE, page: {} })) }
rescue StandardError => error
  # Any error stops Jekyll's build.
  { refused: error.message }
end

$stdout.sync = true
$stdin.each_line { |line| puts JSON.generate(answer(JSON.parse(line))) }
