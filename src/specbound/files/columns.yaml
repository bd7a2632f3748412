# What people call the columns of a backlog or a requirements table. Names are compared in lower case, without
# punctuation; within a role, an earlier name wins.
id: [requirement id, req id, req no, requirement no, requirement number, req number, issue key, story id, key, id,
     identifier, ticket, work item id, issue id, ref, "no", nr, number, "#"]
text: [requirement, requirements, requirement text, requirement description, requirement statement, user story,
       user stories, story, statement, description, text, details, need, body]
title: [summary, title, feature, name, task, item, backlog item, subject]
priority: [priority, prio, moscow, importance, criticality]
