format: 1
name: local
title: This machine, with no scheduler
scheduler: local
