#include <gtest/gtest.h>

#include <random>

#include "track/base64.hpp"
#include "track/connection.hpp"
#include "track/poll_trip.hpp"
#include "track/route.hpp"
#include "track/wrapper.hpp"
#include "util/error.hpp"
#include "util/shell.hpp"

namespace gpujob::track {
namespace {

std::string random_text(std::mt19937& dice, std::string_view letters) {
  std::string text(dice() % 40, ' ');
  for (char& letter : text) letter = letters[dice() % letters.size()];
  return text;
}

TEST(Frames, CarryAnyBytesThroughARealShell) {
  std::mt19937 dice(1);
  Strings texts;
  Strings queries;
  for (int count = 0; count < 40; ++count) {
    texts.push_back(random_text(dice, std::string_view("\n\r\0 a'\"\\$\xff", 10)));
    queries.push_back("printf %s '" + base64(texts.back()) + "' | base64 -d; echo no >&2; exit 9");
  }
  const std::vector<sched::Reply> replies = Connection({}).ask(queries);
  for (std::size_t index = 0; index < texts.size(); ++index) {
    EXPECT_EQ(replies.at(index).out, texts[index]);
    EXPECT_EQ(replies[index].err, "no");
    EXPECT_EQ(replies[index].status, 9);
  }
}

TEST(Frames, APartThatIsCutAnywhereDoesNotCount) {
  const std::string whole = "motd\nT begin queue\n7 RUNNING\nT stderr\n\nT end 10\n";
  EXPECT_EQ(read_parts(whole + "bye", "T").at(0).reply.out, "7 RUNNING");
  for (std::size_t length = 0; length < whole.size(); ++length) {
    EXPECT_TRUE(read_parts(whole.substr(0, length), "T").empty()) << length;
  }
  EXPECT_THROW(Connection({}).run("part one true; exit 0", std::chrono::seconds{60}), Error);
}

TEST(Route, AWorkdirExpandsOnlyHomeAndVariables) {
  std::mt19937 dice(2);
  Strings folders{"~", "~/a b", "runs", "$A/x", "/s/${A}y/$A", "/$(a)/$1/${A:-b}/~"};
  Strings expected{"/h", "/h/a b", "/h/runs", "v w/x", "/s/v wy/v w", "/$(a)/$1/${A:-b}/~"};
  for (int count = 0; count < 40; ++count) {
    folders.push_back("/" + random_text(dice, "$`'\"\\ \n;*(){}~!"));
    expected.push_back(folders.back());
  }
  Strings queries;
  for (const std::string& folder : folders) {
    queries.push_back("HOME=/h A='v w'; printf %s " + folder_word(folder));
  }
  const std::vector<sched::Reply> replies = Connection({}).ask(queries);
  for (std::size_t index = 0; index < folders.size(); ++index) {
    EXPECT_EQ(replies.at(index).out, expected[index]);
  }
}

TEST(Route, UsesSshExceptInsideTheCluster) {
  Site site{
      .scheduler = Scheduler::slurm,
      .login = Login{.host = "login", .user = "al", .jump = {"a", "bo@b"}, .inside = {"ln?"}}};
  EXPECT_FALSE(route_to(site, "LN1.example.org").login);
  EXPECT_EQ(ssh_line(route_to(site, "laptop").login.value()), "ssh -J al@a,bo@b -l al login");
  site.login->host.clear();
  EXPECT_THROW(route_to(site, "laptop"), Error);
}

TEST(Wrapper, KeepsTheDirectivesThatTheSchedulerWouldRead) {
  const std::string script = "#!/bin/tcsh\n\n#X -a\n: note\n#PBS -l a=1,\\\nb=2\nrun\n#X -late\n";
  RunRecord run{.route = {.scheduler = Scheduler::torque}};
  EXPECT_TRUE(contains(wrap_script(run, script, ""), "\n#X -a\n#PBS -l a=1,b=2\n\nrun_folder="));
  run.route.scheduler = Scheduler::slurm;
  EXPECT_TRUE(contains(wrap_script(run, script, ""), "\n#X -a\n\nrun_folder="));
}

TEST(Wrapper, NamesEndInTheToken) {
  EXPECT_EQ(job_name("", "gj0123456789"), "gj0123456789");
  EXPECT_EQ(job_name("-my job,1.0", "gj0123456789"), "_my_job_1.0-gj0123456789");
  EXPECT_EQ(token_of("gjaaaaaaaaaa-gj0123456789-3"), "gj0123456789");
  EXPECT_EQ(token_of("train"), "");
}

std::vector<PolledRun> one_run() {
  return {{.record = {.summary = {.job_id = "7"},
                      .route = {.scheduler = Scheduler::slurm},
                      .job_name = "gj0123456789"}}};
}

std::size_t jobs_found(const std::string& queue, const std::string& history) {
  return read_poll(one_run(), {{"queue", {.out = queue}}, {"history", {.out = history}}})
      .seen.at(0)
      .jobs.value()
      .size();
}

TEST(PollReply, AnIdThatWasUsedBeforeIsNotTheRunsJob) {
  EXPECT_EQ(jobs_found("7|RUNNING|None|renamed", ""), 1U);
  EXPECT_EQ(jobs_found("7|RUNNING|None|gjzzzzzzzzzz", ""), 0U);
  EXPECT_EQ(jobs_found("", "7|COMPLETED|0:0|old"), 0U);
  EXPECT_EQ(jobs_found("", "7|RUNNING|0:0|gj0123456789"), 0U);
  EXPECT_EQ(jobs_found("", "7|COMPLETED|0:0|gj0123456789"), 1U);
}

TEST(PollReply, AFailedListingIsNotAnEmptyQueue) {
  const PollReply reply = read_poll(one_run(), {{"queue", {.status = 1, .err = "down"}}});
  EXPECT_FALSE(reply.seen.at(0).jobs);
  EXPECT_EQ(reply.scheduler_fault, "down");
}

TEST(PollReply, AMarkerThatIsNotWholeDoesNotCount) {
  for (const char* line :
       {"0 exit ", "0 exit 0", "0 exit 0 17", "0 exit 0 17 exi", "5 exit 0 1 exited"}) {
    EXPECT_TRUE(read_poll(one_run(), {{"markers", {.out = line}}}).seen.at(0).exits.empty())
        << line;
  }
  EXPECT_EQ(read_poll(one_run(), {{"markers", {.out = "0 exit 0 17 exited"}}}).seen[0].exits.size(),
            1U);
}

}  // namespace
}  // namespace gpujob::track
