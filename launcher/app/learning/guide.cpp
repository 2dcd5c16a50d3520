#include "app/learning/guide.hpp"

#include "app/files.hpp"
#include "app/scripts/template_job.hpp"
#include "app/scripts/template_lookup.hpp"
#include "config/document.hpp"
#include "script/front_matter.hpp"
#include "teach/markdown.hpp"
#include "teach/page_variables.hpp"

namespace gpujob::app {
namespace {

using script::Code;

// One of the header's `scripts`: on as many of its `nodes` as the site grants; empty if none.
Code example_script(Workspace& workspace, const Site& site, const config::YamlNode& entry) {
  const script::JobTemplate job_template = built_in_template(entry["template"].text);
  Request request = teach::example_request(site);
  const int least = request.nodes.value_or(1);
  const auto wanted = static_cast<int>(parse_integer(entry["nodes"].text).value_or(1));
  for (int nodes = std::max(wanted, least); nodes >= least; --nodes) {
    request.nodes = nodes;
    try {
      const script::TemplateInput input{entry["words"].texts(), entry["set"].texts()};
      const Plan plan = plan_template(workspace, job_template, site, request, input);
      return {
          teach::fenced_text(template_script(workspace, job_template, site, plan, input, false))};
    } catch (const Error&) {
      continue;
    }
  }
  return {};
}

}  // namespace

std::string guide_markdown(Workspace& workspace, const Site& site) {
  const script::FrontMatter page = script::split_front_matter(embedded("data/guide/page.md"));
  const Plan plan =
      plan_template(workspace, built_in_template("command"), site, teach::example_request(site));
  script::Variables variables = teach::guide_variables(site, workspace.catalogue());
  variables.merge(teach::page_variables(site, plan));
  const config::YamlNode header = config::parse_document(page.header);
  for (const config::YamlNode& entry : header["scripts"].children) {
    variables[entry.key] = example_script(workspace, site, entry);
  }
  return script::render({page.header.name, page.body}, variables, nullptr);
}

std::string guide_html(const std::string& markdown) {
  const teach::HtmlParts parts = teach::html_parts(markdown);
  return script::render(embedded("data/guide/page.html"),
                        {{"title", Code{parts.title}},
                         {"contents", Code{parts.contents}},
                         {"body", Code{parts.body}}},
                        nullptr);
}

}  // namespace gpujob::app
